import { afterAll, expect, test, vi } from "vitest";
import { convolutionCases } from "../../testing/convolution-cases";
import { openTestEngine } from "../../testing/engines";
import { always, expectMatchesReference } from "../../testing/gradient-check";

vi.mock("./dispatch", async (original) => ({ ...(await original()), MAX_COST_PER_DISPATCH: 20_000 }));

const engine = await openTestEngine("webgpu");
afterAll(() => engine.dispose());

const [[, network, size]] = convolutionCases;
test.each(["direct/staged", "winograd/narrow"])("%s is right when it is cut into slices", async (variant) => {
  const modules = vi.spyOn(engine.device.gpu, "createShaderModule");
  await expectMatchesReference(engine, network, size, always(variant));
  expect(modules.mock.calls.some(([{ code }]) => code.includes("firstGroup"))).toBe(true);
  modules.mockRestore();
});
