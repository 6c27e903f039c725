// Every kernel variant on every geometry, and whole networks' gradients. It needs no reference data.
import { afterAll, beforeAll, describe, test } from "vitest";
import type { Engine } from "../../src/compute/engine";
import { conv, input } from "../../src/models/layers";
import { buildNetwork } from "../../src/models/registry";
import { convolutionCases, variants } from "../../src/testing/convolution-cases";
import { backends, openTestEngine } from "../../src/testing/engines";
import { always, expectMatchesReference } from "../../src/testing/gradient-check";
import { smallModel, smallSettings } from "../../src/testing/small-models";

const cases = [
  ...convolutionCases,
  ["3×3 over many workgroups and splits", conv("c", input(36), 70), [3, 37, 29]],
  ["11×11 at stride 4", conv("c", input(3), 8, { kernel: 11, stride: 4, padding: 2 }), [2, 23, 18]],
];

describe.each(backends)("on %s", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  describe.each(backend === "webgpu" ? variants : ["XNNPACK"])("%s", (variant) => {
    const applies = ([name]) => !variant.startsWith("winograd") || /^3×3 (?!in three groups)/.test(name);
    test.each(cases.filter(applies))("%s", (_, network, size) =>
      expectMatchesReference(engine, network, size, always(variant)),
    );
  });

  // CARN-M has no small size, and the plain reference would take many minutes over it.
  test.each(Object.keys(smallSettings).filter((name) => name !== "carn-m"))("%s", (name) =>
    expectMatchesReference(engine, buildNetwork(smallModel(name, 2).spec).outputs.image, [2, 8, 12]),
  );
});
