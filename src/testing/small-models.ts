// Every architecture at a size that runs in milliseconds, and one pass over a whole picture to compare with.

import type { Tensor4D } from "@tensorflow/tfjs-core";
import { DeviceWeights } from "../compute/device-weights";
import type { Engine } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import { toFloats } from "../image/floats";
import type { Picture, Size } from "../image/picture";
import { sizesOf } from "../models/analysis";
import { listParameters, outputsOf } from "../models/parameters";
import { buildNetwork, makeSpec } from "../models/registry";
import type { Entry, Model, Settings } from "../models/spec";
import { initialWeights } from "../weights/initial";

export const smallSettings: Record<string, Settings> = {
  "compact-s": { channels: 8, convs: 2 },
  "edsr-baseline": { channels: 8, blocks: 1 },
  srcnn: { channels: 8, mappedChannels: 4 },
  carn: { channels: 8, groups: 1, blocks: 2 },
  "carn-m": {},
  span: { channels: 8 },
  rcan: { channels: 8, groups: 1, blocks: 1, reduction: 4 },
  rdn: { channels: 8, growth: 4, blocks: 1, convs: 2 },
  rrdb: { channels: 8, growth: 4, blocks: 1 },
  eudc: { channels: 8, easyBlocks: 1, hardBlocks: 1 },
  "eudc-s": { channels: 8, easyBlocks: 1, hardBlocks: 2 },
};

/** Its filters are stronger than at the start of training, so that distant pixels matter and seams would show. */
export function smallModel(
  name: string,
  scale: number,
  entry: Entry = "nearest",
  seed = 1,
  changes: Settings = {},
): Model {
  const spec = makeSpec(name, { scale, entry, settings: { ...smallSettings[name], ...changes } });
  const weights = initialWeights(listParameters(outputsOf(buildNetwork(spec))), seed);
  for (const { shape, values } of weights.values()) {
    if (shape.length === 4) values.set(values.map((value) => 1.5 * value));
  }
  return { spec, weights };
}

/** The model as it is stored, with no folding and no tiles. `picture` has the size that its input takes. */
export const wholePass = (engine: Engine, model: Model, picture: Picture, options?: PassOptions) =>
  passOn(engine, model, toFloats(picture), picture, options);

interface PassOptions {
  output?: string;
  dropoutSeed?: number;
}

/** `rgb` is [height, width, 3] in 0..1. */
export async function passOn(
  engine: Engine,
  { spec, weights }: Model,
  rgb: Float32Array,
  size: Size,
  { output = "image", dropoutSeed }: PassOptions = {},
): Promise<Float32Array> {
  const network = buildNetwork(spec);
  const node = network.outputs[output] ?? network.outputs.image;
  const { width, height } = sizesOf([node], size).get(node) ?? size;
  const onDevice = new DeviceWeights(engine, listParameters([node]));
  const arrays = [rgb.length, 1, width * height * node.channels].map((n) => engine.allocate(n));
  const [input, seed, result] = arrays;
  onDevice.write(weights);
  input.write(rgb);
  seed.write(Float32Array.of(dropoutSeed ?? 0));
  const program = await engine.compile(() => {
    const feeds = new Map([[network.input, input.load<Tensor4D>([1, size.height, size.width, 3])]]);
    const options = dropoutSeed === undefined ? {} : { dropoutSeed: seed.load([1]) };
    result.store(evaluate([node], feeds, onDevice.load(), options)[0]);
  });
  program.run();
  const values = await result.read();
  for (const resource of [program, onDevice, ...arrays]) resource.dispose();
  return values;
}

export const largestDifference = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Array.from(a, (value, index) => Math.abs(value - b[index])).reduce((most, each) => Math.max(most, each));

/** An engine under WebGPU's rules for tiles: few shapes, and windows that may overhang the picture. */
export const withFewShapes = (engine: Engine): Engine => ({
  ...engine,
  info: { ...engine.info, backend: "webgpu" },
});
