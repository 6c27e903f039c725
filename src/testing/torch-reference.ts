// Our side of e2e/references/networks.py: the same weights, pictures and loss, and digests to compare.
import * as tf from "@tensorflow/tfjs-core";
import { expect } from "vitest";
import { DeviceWeights } from "../compute/device-weights";
import type { Engine } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import { sizesOf } from "../models/analysis";
import { buildDiscriminator } from "../models/discriminator";
import type { Network, Node } from "../models/layers";
import { countParameters, listParameters, outputsOf, sizeOf, type WeightTensor } from "../models/parameters";
import { buildNetwork, makeSpec } from "../models/registry";
import type { Settings } from "../models/spec";
import { noise } from "./noise-pictures";

type Digests = Record<string, number[]>;

export interface NetworkCase {
  name: string;
  scale: number;
  settings?: Settings;
  parameters: number;
  /** Of the input. */
  shape: number[];
  gain: number;
  offset: number;
  outputs: Digests;
  gradients: Digests;
}

const signed = (index: number, salt: number) => 2 * noise(index, salt) - 1;

const saltOf = (name: string) =>
  [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 65521, 0);

function pattern(length: number, salt: number, spread = 1, centre = 0): Float32Array {
  const values = new Float32Array(length);
  for (let index = 0; index < length; index++) values[index] = centre + spread * signed(index, salt);
  return values;
}

export const formulaPicture = (shape: number[]): Float32Array => pattern(sizeOf(shape), 1, 0.5, 0.5);

/** `gain` scales the filters, and `offset` moves each bias away from 0. */
export function formulaTensor(
  name: string,
  shape: readonly number[],
  gain: number,
  offset = 0,
): WeightTensor {
  const values = (spread: number, centre = 0) => pattern(sizeOf(shape), saltOf(name), spread, centre);
  if (shape.length > 1) return { shape, values: values(gain / Math.sqrt(sizeOf(shape.slice(1)))) };
  if (name.endsWith("bias"))
    return { shape, values: values(0.1).map((bias) => bias + offset * Math.sign(bias)) };
  return { shape, values: values(0.25, 0.5) };
}

/** A digest is the values' length as a vector, and their products with two fixed vectors. */
export function expectDigest(
  name: string,
  values: Float32Array,
  expected: number[],
  tolerance: number,
): void {
  let [squares, first, second] = [0, 0, 0];
  for (let index = 0; index < values.length; index++) {
    squares += values[index] ** 2;
    first += values[index] * signed(index, 5);
    second += values[index] * signed(index, 7);
  }
  const errors = [Math.sqrt(squares), first, second].map((value, index) => Math.abs(value - expected[index]));
  expect(Math.max(...errors) / expected[0], name).toBeLessThan(tolerance);
}

/** Checks the number of parameters, every output, and the gradients of the input and the weights. */
export async function expectAsInPyTorch(engine: Engine, reference: NetworkCase): Promise<void> {
  const { name, scale, settings, shape } = reference;
  const network =
    name === "discriminator"
      ? buildDiscriminator(shape[1])
      : buildNetwork(makeSpec(name, { scale, settings, entry: "nearest" }));
  expect(Object.keys(network.outputs)).toEqual(Object.keys(reference.outputs));
  expect(countParameters(outputsOf(network))).toBe(reference.parameters);

  const results = await forwardAndBack(engine, network, reference);
  const check = (digests: Digests, tolerance: number) => {
    for (const [key, digest] of Object.entries(digests)) {
      expectDigest(key, results.get(key) as Float32Array, digest, tolerance);
    }
  };
  check(reference.outputs, 2e-5);
  check(reference.gradients, 2e-4);
}

/** The outputs by their names, and the gradients by those of the parameters and "input". */
async function forwardAndBack(engine: Engine, network: Network<never>, { shape, gain, offset }: NetworkCase) {
  const nodes = outputsOf(network);
  const parameters = listParameters(nodes);
  const [weights, gradients] = [0, 1].map(() => new DeviceWeights(engine, parameters));
  weights.write(
    new Map(parameters.map(({ name, shape }) => [name, formulaTensor(name, shape, gain, offset)])),
  );

  const sizes = sizesOf(nodes, { height: shape[1], width: shape[2] });
  const lengthOf = (node: Node) => shape[0] * sizeOf(Object.values(sizes.get(node) ?? {})) * node.channels;
  const names = [...Object.keys(network.outputs), "input"];
  const lengths = [...nodes, network.input].map(lengthOf);
  const [given, found] = [0, 1].map(() => lengths.map((length) => engine.allocate(length)));
  for (const [index, array] of given.entries()) {
    array.write(index < nodes.length ? pattern(array.length, saltOf(names[index])) : formulaPicture(shape));
  }

  const program = await engine.compile(() => {
    const [picture, tensors] = [given[nodes.length].load<tf.Tensor4D>(shape), weights.load()];
    const loss = () =>
      evaluate(nodes, new Map([[network.input, picture]]), tensors)
        .map((output, index) => {
          found[index].store(output);
          return tf.sum(tf.mul(output, given[index].load(output.shape)));
        })
        .reduce((sum, term) => tf.add(sum, term));
    const [ofPicture, ...ofWeights] = tf.grads(loss)([picture, ...tensors.values()]);
    found[nodes.length].store(ofPicture);
    for (const [index, slot] of gradients.slots.entries())
      gradients.array.store(ofWeights[index], slot.offset);
  });
  program.run();

  const results = new Map([...(await gradients.read())].map(([name, { values }]) => [name, values]));
  for (const [index, name] of names.entries()) results.set(name, await found[index].read());
  for (const resource of [program, weights, gradients, ...given, ...found]) resource.dispose();
  return results;
}
