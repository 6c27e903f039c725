// Stock tfjs, with its own gradients and its own Adam.
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { openDawn } from "../../../src/compute/dawn-node";
import { type FusedConv, fuse } from "../../../src/compute/fusion";
import { sortNodes } from "../../../src/models/graph";
import type { Node } from "../../../src/models/layers";
import { relativisticLoss } from "../../../src/training/objective";
import { ADAM, ADVERSARIAL_WEIGHT, type Job, type Runner } from "../job";

export async function prepare({ work, backend, input, target, ...networks }: Job): Promise<Runner> {
  if (backend === "wasm") await import("@tensorflow/tfjs-backend-wasm");
  else {
    await openDawn();
    await import("@tensorflow/tfjs-backend-webgpu");
  }
  if (!(await tf.setBackend(backend))) throw new Error(`tfjs did not start on ${backend}.`);
  if (backend === "webgpu" && work !== "infer") await takeFasterInputGradient();

  const generator = learner(networks.generator, "image", work === "infer");
  const judge = networks.discriminator && learner(networks.discriminator, "logit", false);
  const upload = ({ values, shape }: Job["input"]) => tf.tensor4d(values, shape);

  function train(): tf.Scalar {
    const real = upload(target);
    let fake: tf.Tensor4D;
    const loss = generator.minimise(() => {
      fake = tf.keep(generator.apply(upload(input)));
      const distance = tf.mean<tf.Scalar>(tf.abs(tf.sub(fake, real)));
      if (!judge) return distance;
      return tf.add(
        distance,
        tf.mul(relativisticLoss(judge.apply(fake), judge.apply(real)), ADVERSARIAL_WEIGHT),
      );
    });
    judge?.minimise(() => relativisticLoss(judge.apply(real), judge.apply(fake)));
    fake.dispose();
    return loss;
  }
  return {
    async run() {
      const result = tf.tidy(() => (work === "infer" ? generator.apply(upload(input)) : train()));
      return result.data().finally(() => result.dispose());
    },
    facts: () => ({ bytes: tf.memory().numBytesAllocatedInGPU }),
  };
}

/** tfjs has two kernels for it, and which one wins depends on the adapter. */
async function takeFasterInputGradient(): Promise<void> {
  async function time(naive: boolean): Promise<number> {
    tf.env().set("WEBGPU_USE_NAIVE_CONV2D_TRANSPOSE", naive);
    const start = performance.now();
    const shape: [number, number, number, number] = [4, 24, 24, 64];
    const dx = tf.tidy(() => tf.conv2dTranspose(tf.ones(shape), tf.ones([3, 3, 64, 64]), shape, 1, "same"));
    await dx.data();
    dx.dispose();
    return performance.now() - start;
  }
  const bestOfThree = async (naive: boolean) =>
    Math.min(await time(naive), await time(naive), await time(naive));
  tf.env().set("WEBGPU_USE_NAIVE_CONV2D_TRANSPOSE", (await bestOfThree(true)) < (await bestOfThree(false)));
}

function learner({ network, weights }, output: string, fusing: boolean) {
  const variables = new Map<string, tf.Variable>();
  for (const [name, { shape, values }] of weights) {
    const stored = () =>
      shape.length === 4 ? tf.transpose(tf.tensor(values, shape), [2, 3, 1, 0]) : tf.tensor(values);
    variables.set(name, tf.variable(tf.tidy(stored)));
  }
  const optimizer = tf.train.adam(ADAM.rate, ADAM.beta1, ADAM.beta2, ADAM.epsilon);
  // Under a gradient tfjs undoes its own fusion, so there every node stands alone.
  const steps = fuse(sortNodes([network.outputs[output]]).slice(1), () => !fusing);
  return {
    minimise: (loss: () => tf.Scalar) => optimizer.minimize(loss, true, [...variables.values()]),
    apply(picture: tf.Tensor4D): tf.Tensor4D {
      const values = new Map([[network.input, picture]]);
      for (const { node, inputs, fused } of steps) {
        const given = inputs.map((input) => values.get(input));
        values.set(node, fused ? convolve(fused, given, variables) : apply(node, given, variables));
      }
      return values.get(network.outputs[output]);
    },
  };
}

function convolve({ conv, activation, gain }: FusedConv, [x, residual], variables: Map<string, tf.Variable>) {
  const { name, stride, padding, groups } = conv;
  const slopes = activation?.op === "prelu" ? variables.get(`${activation.name}.weight`) : undefined;
  const leak = activation?.op === "leakyRelu" ? activation.slope : undefined;
  const [pictures, filters, biases, slopeParts] = [
    x,
    variables.get(`${name}.weight`),
    variables.get(`${name}.bias`),
    slopes,
  ].map((whole) => (whole && groups > 1 ? tf.split(whole, groups, -1) : [whole]));
  const parts = pictures.map((picture, group) =>
    tf.fused.conv2d({
      x: picture,
      filter: filters[group],
      bias: biases[group],
      strides: stride,
      pad: padding,
      activation: slopes ? "prelu" : leak === 0 ? "relu" : leak ? "leakyrelu" : "linear",
      preluActivationWeights: slopeParts[group],
      leakyreluAlpha: leak,
    }),
  );
  const y = groups > 1 ? tf.concat(parts, 3) : parts[0];
  const scaled = gain === 1 ? y : tf.mul(y, gain);
  return residual ? tf.add(scaled, residual) : scaled;
}

function apply(node: Node, inputs: tf.Tensor4D[], variables: Map<string, tf.Variable>): tf.Tensor {
  const [x, other] = inputs;
  const [n, h, w, c] = x.shape;
  const perChannel = (list: readonly number[]) =>
    Array.from({ length: c }, (_, index) => list[index % list.length]);
  switch (node.op) {
    case "prelu":
      return tf.prelu(x, variables.get(`${node.name}.weight`));
    case "leakyRelu":
      return node.slope === 0 ? tf.relu(x) : tf.leakyRelu(x, node.slope);
    case "sigmoid":
      return tf.sigmoid(x);
    case "affine": {
      const scaled = node.gain.every((gain) => gain === 1) ? x : tf.mul(x, perChannel(node.gain));
      return node.offset.some(Boolean) ? tf.add(scaled, perChannel(node.offset)) : scaled;
    }
    case "add":
      return tf.add(x, other);
    case "mul":
      return tf.mul(x, other);
    case "concat":
      return tf.concat(inputs, 3);
    case "shuffle": {
      const r = node.factor;
      const cells = tf.transpose(tf.reshape(x, [n * h, w, node.channels, r, r]), [0, 3, 1, 4, 2]);
      return tf.reshape(cells, [n, h * r, w * r, node.channels]);
    }
    case "unshuffle": {
      const r = node.factor;
      const axes = node.order === "crd" ? [0, 2, 4, 1, 3] : [0, 2, 1, 3, 4];
      const cells = tf.transpose(tf.reshape(x, [(n * h) / r, r, w / r, r, c]), axes);
      return tf.reshape(cells, [n, h / r, w / r, node.channels]);
    }
    case "enlarge":
      return tf.image.resizeNearestNeighbor(x, [h * node.factor, w * node.factor]);
    case "globalMean":
      return tf.mean(x, [1, 2], true);
    case "batchNorm": {
      const { mean, variance } = tf.moments(x, [0, 1, 2]);
      const [weight, bias] = ["weight", "bias"].map((part) => variables.get(`${node.name}.${part}`));
      return tf.batchNorm(x, mean, variance, bias, weight, 1e-5);
    }
    case "dropout":
      return x;
    default:
      throw new Error(`The benchmark has no "${node.op}" for tfjs.`);
  }
}
