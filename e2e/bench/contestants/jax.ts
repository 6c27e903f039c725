// jax-js, with the whole step under one `jit`. Its convolutions take [n, channels, h, w].
import { defaultDevice, init, jit, lax, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { openDawn } from "../../../src/compute/dawn-node";
import { interpret } from "../../../src/models/graph";
import type { Node } from "../../../src/models/layers";
import { ADAM, type Job, type Runner } from "../job";

type Parameters = Record<string, np.Array>;

export async function prepare({ work, generator, input, target }: Job): Promise<Runner> {
  await openDawn();
  await init("webgpu");
  defaultDevice("webgpu");
  const upload = ({ values, shape }) => np.array(values, { shape: [...shape] });
  const { image } = generator.network.outputs;
  let parameters = Object.fromEntries([...generator.weights].map(([name, tensor]) => [name, upload(tensor)]));

  // jax-js consumes each argument, so every use takes a `ref` and the originals go at the end.
  function forward(weights: Parameters, picture: np.Array): np.Array {
    const values = interpret<np.Array>([image], (node, inputs) =>
      node.op === "input"
        ? picture.transpose([0, 3, 1, 2])
        : apply(
            node,
            inputs.map(({ ref }) => ref),
            weights,
          ),
    );
    const result = values.get(image).ref.transpose([0, 2, 3, 1]);
    tree.dispose([weights, ...values.values()]);
    return result;
  }
  if (work === "infer") {
    const infer = jit(forward);
    return { run: () => infer(tree.ref(parameters), upload(input)).data() };
  }

  const { rate, beta1, beta2, epsilon } = ADAM;
  const lossOf = (weights: Parameters, x: np.Array, y: np.Array) => np.abs(forward(weights, x).sub(y)).mean();
  const train = jit((weights, first, second, x, y, stepRate, correction) => {
    const [loss, gradients] = valueAndGrad(lossOf)(tree.ref(weights), x, y);
    const m = tree.map((old, g) => old.mul(beta1).add(g.ref.mul(1 - beta1)), first, gradients);
    const v = tree.map((old, g) => old.mul(beta2).add(np.square(g).mul(1 - beta2)), second, gradients);
    const move = (w, m1, m2) =>
      w.sub(m1.ref.mul(stepRate.ref).div(np.sqrt(m2.ref.mul(correction.ref)).add(epsilon)));
    return [loss, tree.map(move, weights, m, v), m, v];
  });
  let moments = [0, 1].map(() => tree.map(({ shape }) => np.zeros(shape), parameters));
  let step = 0;
  return {
    run() {
      step++;
      const scalars = [rate / (1 - beta1 ** step), 1 / (1 - beta2 ** step)].map((value) => np.array([value]));
      const [loss, ...state] = train(parameters, ...moments, upload(input), upload(target), ...scalars);
      [parameters, ...moments] = state;
      return loss.data();
    },
  };
}

function apply(node: Node, inputs: np.Array[], weights: Parameters): np.Array {
  const [x, other] = inputs;
  const [n, c, h, w] = x.shape;
  const acrossChannels = (name: string) => weights[name].ref.reshape([node.channels, 1, 1]);
  const constant = (list: readonly number[]) =>
    list.length === 1
      ? list[0]
      : np.array(Array.from({ length: c }, (_, index) => list[index % list.length])).reshape([c, 1, 1]);
  switch (node.op) {
    case "conv": {
      const { name, stride, padding, groups } = node;
      const sides: [number, number] = [padding, padding];
      const filter = weights[`${name}.weight`].ref;
      const sum = lax.convGeneralDilated(x, filter, [stride, stride], [sides, sides], {
        featureGroupCount: groups,
      });
      return node.bias ? sum.add(acrossChannels(`${name}.bias`)) : sum;
    }
    case "prelu":
      return np.where(x.ref.greater(0), x.ref, x.mul(acrossChannels(`${node.name}.weight`)));
    case "leakyRelu":
      return node.slope === 0 ? nn.relu(x) : nn.leakyRelu(x, node.slope);
    case "sigmoid":
      return nn.sigmoid(x);
    case "affine":
      return x.mul(constant(node.gain)).add(constant(node.offset));
    case "add":
      return x.add(other);
    case "mul":
      return x.mul(other);
    case "concat":
      return np.concatenate(inputs, 1);
    case "shuffle": {
      const r = node.factor;
      return x
        .reshape([n * node.channels, r, r, h, w])
        .transpose([0, 3, 1, 4, 2])
        .reshape([n, node.channels, h * r, w * r]);
    }
    case "unshuffle": {
      const r = node.factor;
      const axes = node.order === "crd" ? [0, 1, 3, 5, 2, 4] : [0, 3, 5, 1, 2, 4];
      return x
        .reshape([n, c, h / r, r, w / r, r])
        .transpose(axes)
        .reshape([n, node.channels, h / r, w / r]);
    }
    case "enlarge":
      return np.repeat(np.repeat(x, node.factor, 2), node.factor, 3);
    case "globalMean":
      return x.mean([2, 3], { keepdims: true });
    case "dropout":
      return x;
    default:
      throw new Error(`The benchmark has no "${node.op}" for jax-js.`);
  }
}
