import { expect, test, vi } from "vitest";
import { awaitAdapter, openEngine } from "./open-engine";

vi.mock("./webgpu/engine", () => ({ WebGpuEngine: { open: async (_, info) => ({ info }) } }));

const offering = (info) => ({ requestAdapter: async () => info && { info } });
const infoOf = async (choice, gpu) => (await openEngine({ choice, gpu })).info;
const swiftShader = offering({ vendor: "google", architecture: "swiftshader", isFallbackAdapter: true });

test("auto takes a hardware GPU", async () => {
  const info = await infoOf("auto", offering({ vendor: "amd", architecture: "rdna-3" }));
  expect(info).toEqual({ backend: "webgpu", adapter: "amd rdna-3", hardware: true });
});

test.each([
  ["without WebGPU", undefined, "wasm", /WebGPU is not available here/],
  ["without an adapter", offering(null), "wasm", /WebGPU found no adapter/],
  ["on SwiftShader", swiftShader, "wasm", /only a software adapter, google swiftshader/],
  ["on Mesa's software adapter", offering({ description: "llvmpipe" }), "webgpu", /only a software adapter/],
])("auto %s takes the faster backend and says why", async (_, gpu, backend, reason) => {
  const fallbackReason = expect.stringMatching(reason);
  expect(await infoOf("auto", gpu)).toMatchObject({ backend, hardware: false, fallbackReason });
});

test("a forced backend never falls back", async () => {
  await expect(infoOf("webgpu", offering(null))).rejects.toThrow(/no adapter.*choose the wasm backend/);
  expect(await infoOf("webgpu", swiftShader)).toMatchObject({ backend: "webgpu", hardware: false });
});

test.each([
  ["until it is back", 5, 6],
  ["for a minute at most", Number.POSITIVE_INFINITY, 60],
])("a GPU that is being reset is waited for %s", async (_, awayFor, expected) => {
  const card = offering({ vendor: "amd" });
  const lost = await infoOf("auto", card);
  let asked = 0;
  const meanwhile = [offering(null), swiftShader];
  const gpu = { requestAdapter: () => (asked++ < awayFor ? meanwhile[asked % 2] : card).requestAdapter() };
  vi.useFakeTimers();
  await Promise.all([awaitAdapter(gpu, lost), vi.runAllTimersAsync()]);
  vi.useRealTimers();
  expect(asked).toBe(expected);
});
