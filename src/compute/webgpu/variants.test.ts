import { afterAll, test } from "vitest";
import { convolutionCases, variants } from "../../testing/convolution-cases";
import { openTestEngine } from "../../testing/engines";
import { always, expectMatchesReference } from "../../testing/gradient-check";

const engine = await openTestEngine("webgpu");
afterAll(() => engine.dispose());

// The conformance suite repeats this for every geometry.
const [[, network, size]] = convolutionCases;
test.each(variants)("%s has the reference's values and gradients", (variant) =>
  expectMatchesReference(engine, network, size, always(variant)),
);
