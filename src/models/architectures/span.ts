// SPAN (Wan et al., 2024): six blocks whose attention has no parameters. Its checkpoints spread each 3×3
// convolution over four linear layers. We hold the one convolution that they add up to.
import { channels, defineArchitecture, flag } from "../architecture";
import { repeat } from "../blocks";
import { entryOf, filterOf, hasLayers, without } from "../keys";
import { add, affine, concat, conv, dropout, mul, type Node, shuffle, sigmoid } from "../layers";
import { subtractMean } from "../mean-shift";
import { sameShape, sizeOf, type Weights, type WeightTensor } from "../parameters";

const BLOCKS = 6;
const CENTRE_TAP = 4;

export const span = defineArchitecture({
  title: "SPAN",
  settings: { channels, normalises: flag("Centre the input and stretch it to 255") },
  sizes: {
    span: {
      title: "SPAN",
      description: "Small and fast, with parameter-free attention; popular for chaiNNer.",
      settings: { channels: 48, normalises: 0 },
    },
  },

  build({ lr, scale }, { channels, normalises }) {
    const layer = (name: string, x: Node) => conv(`${name}.eval_conv`, x, channels);
    const silu = (x: Node) => mul(x, sigmoid(x));

    const head = layer("conv_1", subtractMean(lr, normalises * 255));
    const blocks: { inner: Node; result: Node }[] = [];
    const last = repeat(BLOCKS, head, (x, index) => {
      const name = `block_${index + 1}`;
      const inner = silu(layer(`${name}.c1_r`, x));
      const features = layer(`${name}.c3_r`, silu(layer(`${name}.c2_r`, inner)));
      const attention = affine(sigmoid(features), [1], [-0.5]);
      blocks.push({ inner, result: mul(add(x, features), attention) });
      return blocks[index].result;
    });
    const all = concat([head, layer("conv_2", last), blocks[0].result, blocks[BLOCKS - 1].inner]);
    const fused = conv("conv_cat", all, channels, { kernel: 1 });
    return { image: shuffle(conv("upsampler.0", dropout(fused), 3 * scale ** 2), scale) };
  },

  recognise(file) {
    if (!hasLayers(file, "conv_1.eval_conv", "block_1.c1_r.eval_conv", "upsampler.0")) return undefined;
    // A file's own `eval_conv` may be stale, so spandrel too works it out anew.
    const spread = layersOf(file).filter((name) => hasLayers(file, `${name}.sk`));
    const kept = without(file, /^no_norm$|\.(sk|conv\.\d)\./);
    return {
      settings: {
        channels: filterOf(file, "conv_1.eval_conv").outputs,
        normalises: Number(!file.has("no_norm")),
      },
      scales: [Math.sqrt(filterOf(file, "upsampler.0").outputs / 3)],
      entry: entryOf(file, "conv_1.eval_conv"),
      weightsAt: () =>
        new Map([...kept, ...spread.flatMap((name) => entriesOf(`${name}.eval_conv`, merge(file, name)))]),
    };
  },

  toSpandrel(weights, { normalises }) {
    const spread = new Map([...weights, ...layersOf(weights).flatMap((name) => spreadOut(weights, name))]);
    return normalises ? spread : spread.set("no_norm", { shape: [1], values: new Float32Array(1) });
  },
});

interface Layer {
  weight: WeightTensor;
  bias: WeightTensor;
}

const layersOf = (weights: Weights): string[] =>
  [...weights.keys()].flatMap((name) => name.match(/^.*(?=\.eval_conv\.weight$)/) ?? []);

const entriesOf = (name: string, layer: Layer) =>
  Object.entries(layer).map(([part, tensor]): [string, WeightTensor] => [`${name}.${part}`, tensor]);

function layerOf(weights: Weights, name: string, outputs: number, inputs: number, kernel: number): Layer {
  const [weight, bias] = [weights.get(`${name}.weight`), weights.get(`${name}.bias`)];
  const shape = [outputs, inputs, kernel, kernel];
  if (weight && bias && sameShape(weight.shape, shape) && sameShape(bias.shape, [outputs]))
    return { weight, bias };
  throw new Error(`It looks like SPAN, but it lacks a layer "${name}" of ${shape.join("×")} with a bias.`);
}

/** A tensor from its value at each output, input and tap. */
function tabulate(shape: number[], at: (output: number, input: number, tap: number) => number): WeightTensor {
  const [inputs, taps] = [shape[1] ?? 1, sizeOf(shape.slice(2))];
  const values = Float32Array.from({ length: sizeOf(shape) }, (_, index) =>
    at(Math.floor(index / taps / inputs), Math.floor(index / taps) % inputs, index % taps),
  );
  return { shape, values };
}

/** A filter's value; a 1×1 filter gives the same at every tap. */
function valueAt({ weight: { shape, values } }: Layer, output: number, input: number, tap: number): number {
  const taps = shape[2] ** 2;
  return values[(output * shape[1] + input) * taps + (tap % taps)];
}

function sum(terms: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < terms; index++) total += term(index);
  return total;
}

/** `second` after `first` as one layer. One of them is 3×3 and the other 1×1. */
function chain(first: Layer, second: Layer): Layer {
  const [outputs, middle, kernel] = second.weight.shape;
  const biasThrough = (o: number, m: number) =>
    first.bias.values[m] * sum(kernel ** 2, (tap) => valueAt(second, o, m, tap));
  return {
    weight: tabulate([outputs, first.weight.shape[1], 3, 3], (o, i, tap) =>
      sum(middle, (m) => valueAt(second, o, m, tap) * valueAt(first, m, i, tap)),
    ),
    bias: tabulate([outputs], (o) => second.bias.values[o] + sum(middle, (m) => biasThrough(o, m))),
  };
}

/** A 1×1, a 3×3 and a 1×1 convolution in a row, plus a 1×1 skip. */
function merge(file: Weights, name: string): Layer {
  const { outputs, inputs } = filterOf(file, `${name}.eval_conv`);
  const skip = layerOf(file, `${name}.sk`, outputs, inputs, 1);
  const main = [
    layerOf(file, `${name}.conv.0`, 2 * inputs, inputs, 1),
    layerOf(file, `${name}.conv.1`, 2 * outputs, 2 * inputs, 3),
    layerOf(file, `${name}.conv.2`, outputs, 2 * outputs, 1),
  ].reduce(chain);
  return {
    weight: tabulate(
      [outputs, inputs, 3, 3],
      (o, i, tap) => valueAt(main, o, i, tap) + (tap === CENTRE_TAP ? valueAt(skip, o, i, 0) : 0),
    ),
    bias: tabulate([outputs], (o) => main.bias.values[o] + skip.bias.values[o]),
  };
}

/** Four layers that merge into ours: it lies between two identities, in layers twice as wide, with no skip. */
function spreadOut(weights: Weights, name: string): [string, WeightTensor][] {
  const { outputs, inputs } = filterOf(weights, `${name}.eval_conv`);
  const ours = layerOf(weights, `${name}.eval_conv`, outputs, inputs, 3);
  const pointwise = (from: number, to: number, diagonal: number): Layer => ({
    weight: tabulate([to, from, 1, 1], (o, i) => (o === i ? diagonal : 0)),
    bias: tabulate([to], () => 0),
  });
  const widened: Layer = {
    weight: tabulate([2 * outputs, 2 * inputs, 3, 3], (o, i, tap) =>
      o < outputs && i < inputs ? valueAt(ours, o, i, tap) : 0,
    ),
    bias: tabulate([2 * outputs], (o) => (o < outputs ? ours.bias.values[o] : 0)),
  };
  return [
    ...entriesOf(`${name}.sk`, pointwise(inputs, outputs, 0)),
    ...entriesOf(`${name}.conv.0`, pointwise(inputs, 2 * inputs, 1)),
    ...entriesOf(`${name}.conv.1`, widened),
    ...entriesOf(`${name}.conv.2`, pointwise(2 * outputs, outputs, 1)),
  ];
}
