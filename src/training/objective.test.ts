import * as tf from "@tensorflow/tfjs-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { presetRecipe } from "../recipe/presets";
import { backends, openTestEngine } from "../testing/engines";
import pytorch from "./fixtures/losses.json";
import { generatorLoss, relativisticLoss } from "./objective";

const judges = {
  features: (x) => tf.mul(x, x),
  discriminate: (x) => tf.mul(tf.mean(tf.mul(x, x), [1, 2, 3]), 20),
};

describe.each(backends)("losses on %s", (backend) => {
  let engine: Awaited<ReturnType<typeof openTestEngine>>;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  /** Runs `formula` on the fixture's tensors. */
  async function compute(length, formula) {
    const arrays = Object.entries(pytorch.values).map(([name, { shape, values }]) => {
      const array = engine.allocate(values.length);
      array.write(Float32Array.from(values));
      return { name, shape, array };
    });
    const result = engine.allocate(length);
    const program = await engine.compile(() => {
      result.store(
        formula(Object.fromEntries(arrays.map(({ name, shape, array }) => [name, array.load(shape)]))),
      );
    });
    program.run();
    return result.read();
  }

  const lossOf = (weights, { image, easy, hard, gate, ...truth }) =>
    generatorLoss(weights, { image, branches: { easy, hard, gate } }, truth, judges);

  test.each(["pixel", "easy", "hard", "perceptual", "adversarial"])(
    "the %s term equals PyTorch's",
    async (term) => {
      const weights = { pixel: 0, easy: 0, hard: 0, perceptual: 0, adversarial: 0, [term]: 1 };
      const [loss] = await compute(1, (tensors) => lossOf(weights, tensors));
      expect(loss).toBeCloseTo(pytorch.terms[term] + 1e-3 * pytorch.terms.gate, 5);
    },
  );

  test.each(Object.entries(pytorch.gradients))(
    "eudc-paper's gradient at %s equals PyTorch's",
    async (name, expected) => {
      const { loss } = presetRecipe("eudc-paper");
      const actual = await compute(expected.length, (tensors) =>
        tf.grad((x) => lossOf(loss, { ...tensors, [name]: x }))(tensors[name]),
      );
      const largest = Math.max(...expected.map(Math.abs));
      expect(Math.max(...expected.map((value, i) => Math.abs(value - actual[i])))).toBeLessThan(
        1e-4 * largest,
      );
    },
  );

  test("the discriminator's loss equals PyTorch's", async () => {
    const [loss] = await compute(1, ({ image, target, mask }) =>
      relativisticLoss(judges.discriminate(tf.mul(target, mask)), judges.discriminate(tf.mul(image, mask))),
    );
    expect(loss).toBeCloseTo(pytorch.discriminator, 5);
  });
});
