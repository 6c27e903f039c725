import { afterAll, beforeAll, describe, test } from "vitest";
import type { Engine } from "../../src/compute/engine";
import { backends, openTestEngine } from "../../src/testing/engines";
import { expectAsInPyTorch } from "../../src/testing/torch-reference";
import references from "./fixtures/networks.json";

describe.each(backends)("on %s, at its published size", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  test.each(references)("$name has PyTorch's outputs and gradients", (reference) =>
    expectAsInPyTorch(engine, reference),
  );
});
