import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Engine } from "../compute/engine";
import { backends, openTestEngine } from "../testing/engines";
import { expectAsInPyTorch } from "../testing/torch-reference";
import references from "./fixtures/networks.json";
import { architectureOf, architectures } from "./registry";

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

  test.each(references)("$name has PyTorch's outputs and gradients", (reference) =>
    expectAsInPyTorch(engine, reference),
  );
});
