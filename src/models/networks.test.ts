import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Engine } from "../compute/engine";
import { backends, openTestEngine } from "../testing/engines";
import { expectAsInPyTorch } from "../testing/torch-reference";
import references from "./fixtures/networks.json";
import { architectureOf, architectures } from "./registry";

// Without a GPU, a network's shaders take seconds to compile. Between them these two use nearly every
// operation; the conformance suite runs all networks on every backend.
const casesOn = (backend) =>
  references.filter(({ name }) => backend === "wasm" || ["rcan", "eudc-s"].includes(name));

test("every architecture has a PyTorch reference", () => {
  const covered = references.filter(({ scale }) => scale).map(({ name }) => architectureOf(name).family);
  expect(new Set(covered)).toEqual(new Set(architectures));
});

describe.each(backends)("on %s", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  test.each(casesOn(backend))("$name has PyTorch's outputs and gradients", (reference) =>
    expectAsInPyTorch(engine, reference),
  );
});
