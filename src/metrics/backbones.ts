// The feature layers of ImageNet classifiers, numbered as torchvision's `features` are. Input is RGB in 0..1.

import { affine, concat, conv, input, maxPool, type Node, relu } from "../models/layers";

export interface Backbone {
  input: Node;
  /** The result of each layer. */
  layers: Node[];
}

type Layer = (x: Node, name: string) => Node;

const MEAN = [0.485, 0.456, 0.406];
const DEVIATION = [0.229, 0.224, 0.225];

function stack(steps: Layer[]): Backbone {
  const picture = input(3);
  const normalised = affine(
    picture,
    DEVIATION.map((deviation) => 1 / deviation),
    DEVIATION.map((deviation, channel) => -MEAN[channel] / deviation),
  );
  const layers: Node[] = [];
  for (const step of steps) layers.push(step(layers.at(-1) ?? normalised, String(layers.length)));
  return { input: picture, layers };
}

const convRelu = (channels: number, options?: Parameters<typeof conv>[3]): Layer[] => [
  (x, name) => conv(name, x, channels, options),
  relu,
];

const pool =
  (kernel: number, roundUp = false): Layer =>
  (x) =>
    maxPool(x, kernel, 2, roundUp);

const fire =
  (squeezed: number): Layer =>
  (x, name) => {
    const narrow = relu(conv(`${name}.squeeze`, x, squeezed, { kernel: 1 }));
    const expand = (kernel: number) =>
      relu(conv(`${name}.expand${kernel}x${kernel}`, narrow, 4 * squeezed, { kernel }));
    return concat([expand(1), expand(3)]);
  };

function vgg(depths: number[]): Backbone {
  const stage = (channels: number, depth: number) =>
    Array.from({ length: depth }, () => convRelu(channels)).flat();
  return stack([64, 128, 256, 512, 512].flatMap((channels, i) => [...stage(channels, depths[i]), pool(2)]));
}

export const backbones = {
  alexnet: stack([
    ...convRelu(64, { kernel: 11, stride: 4, padding: 2 }),
    pool(3),
    ...convRelu(192, { kernel: 5 }),
    pool(3),
    ...[384, 256, 256].flatMap((channels) => convRelu(channels)),
  ]),
  vgg16: vgg([2, 2, 3, 3, 3]),
  vgg19: vgg([2, 2, 4, 4, 4]),
  squeezenet: stack([
    ...convRelu(64, { stride: 2, padding: 0 }),
    ...[
      [16, 16],
      [32, 32],
      [48, 48, 64, 64],
    ].flatMap((stage) => [pool(3, true), ...stage.map(fire)]),
  ]),
};

export type BackboneName = keyof typeof backbones;

export const lpipsNets = ["alex", "vgg", "squeeze"] as const;
export type LpipsNet = (typeof lpipsNets)[number];

const tapping = (backbone: BackboneName, layers: number[]) => ({
  backbone,
  taps: layers.map((layer) => backbones[backbone].layers[layer]),
});

/** The features that LPIPS 0.1 compares. Its own shift and scale, on −1..1, equal the normalisation above. */
export const lpipsFeatures: Record<LpipsNet, { backbone: BackboneName; taps: Node[] }> = {
  alex: tapping("alexnet", [1, 4, 7, 9, 11]),
  vgg: tapping("vgg16", [3, 8, 15, 22, 29]),
  squeeze: tapping("squeezenet", [1, 4, 7, 9, 10, 11, 12]),
};

/** The name of the weights, [1, channels, 1, 1], that LPIPS gives the channels of a tap. */
export const channelWeightsName = (tap: number): string => `lin${tap}.model.1.weight`;
