// Holds an engine to the plain reference: values directly, and gradients by the reference's finite differences.
import * as tf from "@tensorflow/tfjs-core";
import { expect } from "vitest";
import { DeviceWeights } from "../compute/device-weights";
import type { Engine, KernelChoices } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import { sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import { listParameters, sizeOf, type Weights } from "../models/parameters";
import { Draws } from "../recipe/random";
import { referencePass } from "./reference-network";

const INPUT = "the input";
const NUDGE = 1e-8;
/** Of a tensor's own size. Single precision stays far below it, and one wrong element lies far above. */
const TOLERANCE = 2e-4;

export function noise(length: number, purpose: string): Float32Array {
  const draws = new Draws(1, purpose);
  return Float32Array.from({ length }, () => draws.uniform(-1, 1));
}

/** Choices that give every problem this variant, where it applies. */
export const always = (variant: string): KernelChoices => new Proxy({}, { get: () => variant });

const dot = (a: ArrayLike<number>, b: ArrayLike<number>) =>
  Array.from(a).reduce((sum, value, index) => sum + value * b[index], 0);

/** `size` is the input's [n, h, w]. */
export async function expectMatchesReference(
  engine: Engine,
  output: Node,
  size: number[],
  choices?: KernelChoices,
) {
  const [input] = sortNodes([output]);
  const shape = [...size, input.channels];
  const tensors: Weights = new Map(
    [{ name: INPUT, shape: [sizeOf(shape)] }, ...listParameters([output])].map(({ name, shape }) => {
      const gain = 2 / Math.sqrt(sizeOf(shape.slice(1)));
      return [name, { shape, values: noise(sizeOf(shape), name).map((value) => gain * value) }];
    }),
  );
  const stored = (name: string): ArrayLike<number> => tensors.get(name)?.values ?? [];
  const reference = (parameter = stored) =>
    referencePass(output, { shape, values: parameter(INPUT) }, parameter);
  const expected = reference();
  const dy = noise(expected.values.length, "dy");

  const { values, gradients } = await differentiate(engine, { input, output, shape, tensors, dy }, choices);
  const worst = values.reduce(
    (most, value, index) => Math.max(most, Math.abs(value - expected.values[index])),
    0,
  );
  expect(worst, "values").toBeLessThan(
    TOLERANCE * Math.sqrt(dot(expected.values, expected.values) / values.length),
  );

  // One random direction moves every element at once.
  for (const [name, { values: gradient }] of gradients) {
    const direction = noise(gradient.length, `direction of ${name}`);
    const lossAt = (distance: number) => {
      const moved = Float64Array.from(stored(name), (value, index) => value + distance * direction[index]);
      return dot(reference((other) => (other === name ? moved : stored(other))).values, dy);
    };
    const slope = (lossAt(NUDGE) - lossAt(-NUDGE)) / (2 * NUDGE);
    expect(Math.abs(dot(gradient, direction) - slope), `the gradient of ${name}`).toBeLessThan(
      TOLERANCE * Math.max(1, Math.sqrt(dot(gradient, gradient))),
    );
  }
}

interface Task {
  input: Node;
  output: Node;
  shape: number[];
  tensors: Weights;
  dy: Float32Array;
}

async function differentiate(
  engine: Engine,
  { input, output, shape, tensors, dy }: Task,
  choices?: KernelChoices,
) {
  const layout = [...tensors].map(([name, { shape }]) => ({ name, shape }));
  const [weights, gradients] = [new DeviceWeights(engine, layout), new DeviceWeights(engine, layout)];
  const [seed, result] = [engine.allocate(dy.length), engine.allocate(dy.length)];
  weights.write(tensors);
  seed.write(dy);
  const body = () => {
    const loaded = weights.load();
    const forward = () => {
      const feeds = new Map([
        [input, tf.reshape<tf.Rank>(loaded.get(INPUT) as tf.Tensor, shape) as tf.Tensor4D],
      ]);
      return tf.reshape(evaluate([output], feeds, loaded)[0], [dy.length]);
    };
    const { value, grads } = tf.engine().gradients(forward, [...loaded.values()], seed.load([dy.length]));
    result.store(value);
    for (const [index, { offset }] of gradients.slots.entries()) gradients.array.store(grads[index], offset);
  };
  const program = await engine.compile(body, { choices });
  program.run();
  const outcome = { values: await result.read(), gradients: await gradients.read() };
  for (const owned of [program, weights, gradients, seed, result]) owned.dispose();
  return outcome;
}
