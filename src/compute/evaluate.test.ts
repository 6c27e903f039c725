import * as tf from "@tensorflow/tfjs-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as layers from "../models/layers";
import { convolutionCases } from "../testing/convolution-cases";
import { backends, openTestEngine } from "../testing/engines";
import { expectMatchesReference, noise } from "../testing/gradient-check";
import type { Engine } from "./engine";
import { l1Loss } from "./losses";
import { dropout } from "./operations";

const { add, affine, batchNorm, concat, enlarge, globalMean, input, leakyRelu, maxPool } = layers;
const { mul, prelu, shuffle, sigmoid, unshuffle } = layers;
const [odd, even] = [input(3), input(8)];

const otherCases = [
  ["shuffle and unshuffle", unshuffle(shuffle(unshuffle(odd, 3, "dcr"), 3), 2, "crd"), [2, 6, 12]],
  ["enlarge", enlarge(odd, 3), [2, 3, 5]],
  ["channel attention", mul(even, sigmoid(globalMean(even))), [2, 11, 7]],
  ["a tensor used thrice", add(odd, mul(odd, affine(odd, [2, -1, 3], [0.5]))), [2, 3, 5]],
  ["activations alone", leakyRelu(prelu("p", odd)), [2, 7, 5]],
  ["a concatenation of nine", concat([...Array(8).fill(odd), sigmoid(odd)]), [2, 3, 2]],
  ["max pooling of negative values", maxPool(affine(odd, [1], [-5]), 3, 2, true), [2, 8, 7]],
  ["batch normalisation", batchNorm("n", even), [3, 5, 7]],
];

describe.each(backends)("on %s", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  test.each([...convolutionCases, ...otherCases])(
    "%s has the reference's values and gradients",
    (_, network, size) => expectMatchesReference(engine, network, size),
  );

  /** The value of `formula`, and the gradient of its sum in the first operand. */
  async function differentiate(formula, ...operands) {
    const arrays = operands.map(({ values }) => {
      const array = engine.allocate(values.length);
      array.write(values);
      return array;
    });
    const [value, gradient] = [0, 1].map(() => engine.allocate(arrays[0].length));
    const program = await engine.compile(() => {
      const [x, ...others] = arrays.map((array, index) => array.load(operands[index].shape));
      const result = tf.valueAndGrad((x) => formula(x, ...others))(x);
      value.store(result.value);
      gradient.store(result.grad);
    });
    program.run();
    return { value: await value.read(), gradient: await gradient.read() };
  }

  test("the L1 loss weighs each pixel, and does not push on an exact match", async () => {
    const shape = [2, 91, 47, 3];
    const size = 2 * 91 * 47 * 3;
    const [x, weight] = [noise(size, "x"), noise(size / 3, "weight").map(Math.abs)];
    const target = noise(size, "target").map((value, index) => (index % 5 === 0 ? x[index] : value));
    const operands = [x, target].map((values) => ({ shape, values }));
    const { value, gradient } = await differentiate(l1Loss, ...operands, {
      shape: [2, 91, 47, 1],
      values: weight,
    });

    const weightAt = (index) => weight[Math.floor(index / 3)];
    const sum = x.reduce((total, each, index) => total + weightAt(index) * Math.abs(each - target[index]), 0);
    expect(value[0]).toBeCloseTo(sum / size, 5);
    const errors = gradient.map(
      (each, index) => size * each - weightAt(index) * Math.sign(x[index] - target[index]),
    );
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-6);
  });

  test("dropout drops its rate, keeps the mean, follows the seed and masks the gradient alike", async () => {
    const ones = { shape: [1, 50, 51, 3], values: new Float32Array(7650).fill(1) };
    const drop = (seed) =>
      differentiate((x, key) => dropout(x, key, 7, 0.2), ones, { shape: [1], values: Float32Array.of(seed) });
    const { value, gradient } = await drop(3);
    expect(new Set(value)).toEqual(new Set([0, 1.25]));
    expect(value.filter((each) => each === 0).length / value.length).toBeCloseTo(0.2, 1);
    expect(gradient).toEqual(value);
    expect((await drop(3)).value).toEqual(value);
    expect((await drop(4)).value).not.toEqual(value);
  });
});
