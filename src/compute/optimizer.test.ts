import * as tf from "@tensorflow/tfjs-core";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sizeOf } from "../models/parameters";
import { backends, openTestEngine } from "../testing/engines";
import { noise } from "../testing/gradient-check";
import { DeviceWeights } from "./device-weights";
import type { Engine } from "./engine";
import { Optimizer } from "./optimizer";

const shapes = { tall: [5, 3, 3, 3], twin: [5, 3, 3, 3], wide: [7, 2, 1, 1], bias: [70] };
const parameters = Object.entries(shapes).map(([name, shape]) => ({ name, shape }));
const drawn = (purpose) =>
  new Map(
    parameters.map(({ name, shape }) => [name, { shape, values: noise(sizeOf(shape), purpose + name) }]),
  );
const rates = { adamRate: 0.01, muonRate: 0.05 };
const steps = [1, 2, 3];

/** Newton–Schulz acts on each singular value alone, so an SVD gives the same result by another road. */
function orthogonalised(values, rows) {
  const matrix = Matrix.from1DArray(rows, values.length / rows, values);
  const svd = new SingularValueDecomposition(matrix.div(matrix.norm()), { autoTranspose: true });
  const polynomial = (s) => 3.4445 * s - 4.775 * s ** 3 + 2.0315 * s ** 5;
  const singular = svd.diagonal.map((s) => [1, 2, 3, 4, 5].reduce(polynomial, s));
  return svd.leftSingularVectors
    .mmul(Matrix.diag(singular))
    .mmul(svd.rightSingularVectors.transpose())
    .to1DArray();
}

/** Kingma and Ba's algorithm 1, and Jordan's Muon with Nesterov momentum. */
function reference(name, { muon, beta1, beta2, clip, ema }) {
  let weights = [...drawn("start").get(name).values];
  let [average, m, v] = [weights, weights.map(() => 0), weights.map(() => 0)];
  for (const step of steps) {
    const raw = [...drawn(step).get(name).values];
    const g = clip > 0 ? raw.map((value) => Math.max(-clip, Math.min(clip, value))) : raw;
    if (muon.includes(name)) {
      m = m.map((value, i) => 0.9 * value + g[i]);
      const direction = orthogonalised(
        g.map((value, i) => value + 0.9 * m[i]),
        shapes[name][0],
      );
      weights = weights.map((value, i) => value - rates.muonRate * direction[i]);
    } else {
      m = m.map((value, i) => beta1 * value + (1 - beta1) * g[i]);
      v = v.map((value, i) => beta2 * value + (1 - beta2) * g[i] ** 2);
      const move = (i) => m[i] / (1 - beta1 ** step) / (Math.sqrt(v[i] / (1 - beta2 ** step)) + 1e-8);
      weights = weights.map((value, i) => value - rates.adamRate * move(i));
    }
    average = average.map((value, i) => ema * value + (1 - ema) * weights[i]);
  }
  return { weights, average };
}

describe.each(backends)("on %s", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  test.each([
    ["Adam", { muon: [], clip: 0, ema: 0 }],
    ["Muon with clipping and a moving average", { muon: ["tall", "twin", "wide"], clip: 0.7, ema: 0.8 }],
  ])("%s follows its definition", async (_, changes) => {
    const options = { beta1: 0.9, beta2: 0.99, ...changes };
    const [weights, slopes] = [0, 1].map(() => new DeviceWeights(engine, parameters));
    weights.write(drawn("start"));
    const optimizer = new Optimizer(engine, weights, options);
    // The gradient of this loss is `slopes`.
    const loss = (tensors) =>
      [...slopes.load()]
        .map(([name, slope]) => tf.sum(tf.mul(tensors.get(name), slope)))
        .reduce((a, b) => tf.add(a, b));
    const program = await engine.compile(() => {
      optimizer.backward(loss);
      optimizer.update();
    });
    for (const step of steps) {
      slopes.write(drawn(step));
      optimizer.setStep({ step, ...rates });
      program.run();
    }

    const actual = { weights: await weights.read(), average: await optimizer.readWeights() };
    for (const { name } of parameters) {
      for (const [kind, expected] of Object.entries(reference(name, options))) {
        const closeTo = expected.map((value) => expect.closeTo(value, 5));
        expect([...actual[kind].get(name).values], `${kind} of ${name}`).toEqual(closeTo);
      }
    }
  });
});
