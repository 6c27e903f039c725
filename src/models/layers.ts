// The layer operations that every network is written in. Each returns a node of an immutable graph;
// running, counting, folding and exporting a network are walks over that graph. Tensors are NHWC.

/** How a filter starts: PyTorch's default U(±1/√fan-in), or gain·N(0, 2/fan-in) with a zero bias. */
export type Initializer = { kind: "uniform" } | { kind: "normal"; gain: number };

/** Where sub-pixel (y, x) of channel c lands: `crd` at c·r² + y·r + x, `dcr` at (y·r + x)·C + c. */
export type PixelOrder = "crd" | "dcr";

export interface ConvOptions {
  kernel: number;
  stride: number;
  /** Zeros on each side. */
  padding: number;
  groups: number;
  bias: boolean;
  initializer: Initializer;
}

export type Operation =
  | { op: "input" }
  /** Owns `name.weight` [out, in/groups, kernel, kernel] and `name.bias`. Equal names share weights. */
  | ({ op: "conv"; name: string } & ConvOptions)
  /** Owns `name.weight` [channels]. */
  | { op: "prelu"; name: string }
  | { op: "leakyRelu"; slope: number }
  | { op: "sigmoid" }
  /** x·gain + offset, with both lists repeated across the channels. */
  | { op: "affine"; gain: readonly number[]; offset: readonly number[] }
  /** `closesBlock` marks the sum that ends a residual block; its second input is the branch. */
  | { op: "add"; closesBlock: boolean }
  /** The second input may be [n, 1, 1, channels]. */
  | { op: "mul" }
  | { op: "concat" }
  /** PyTorch's pixel shuffle, in `crd` order. */
  | { op: "shuffle"; factor: number }
  | { op: "unshuffle"; factor: number; order: PixelOrder }
  /** Nearest neighbour. */
  | { op: "enlarge"; factor: number }
  /** [n, h, w, c] → [n, 1, 1, c]. */
  | { op: "globalMean" }
  | { op: "maxPool"; kernel: number; stride: number; roundUp: boolean }
  /** Always on the batch's own statistics. Owns `name.weight` and `name.bias` [channels]. */
  | { op: "batchNorm"; name: string }
  /** The identity, unless the caller asks for dropout. */
  | { op: "dropout"; rate: number };

export type Node = Operation & { readonly inputs: readonly Node[]; readonly channels: number };

/** A graph with one input. A super-resolution network's picture is `outputs.image`, in 0..1, not clipped. */
export interface Network<Output extends string = "image"> {
  input: Node;
  outputs: Record<Output, Node> & Partial<Record<string, Node>>;
}

const apply = (operation: Operation, inputs: Node[], channels = inputs[0].channels): Node => ({
  ...operation,
  inputs,
  channels,
});

export const input = (channels: number): Node => apply({ op: "input" }, [], channels);

/** 3×3 with a bias, keeping the picture's size, unless `options` say otherwise. */
export function conv(name: string, x: Node, channels: number, options: Partial<ConvOptions> = {}): Node {
  const kernel = options.kernel ?? 3;
  const defaults = { kernel, stride: 1, padding: (kernel - 1) >> 1, groups: 1, bias: true };
  return apply(
    { op: "conv", name, ...defaults, initializer: { kind: "uniform" }, ...options },
    [x],
    channels,
  );
}

export const prelu = (name: string, x: Node): Node => apply({ op: "prelu", name }, [x]);
export const leakyRelu = (x: Node, slope = 0.2): Node => apply({ op: "leakyRelu", slope }, [x]);
export const relu = (x: Node): Node => leakyRelu(x, 0);
export const sigmoid = (x: Node): Node => apply({ op: "sigmoid" }, [x]);

export const affine = (x: Node, gain: readonly number[], offset: readonly number[]): Node =>
  apply({ op: "affine", gain, offset }, [x]);
export const scaled = (x: Node, gain: number): Node => (gain === 1 ? x : affine(x, [gain], [0]));

export const add = (a: Node, b: Node): Node => apply({ op: "add", closesBlock: false }, [a, b]);
export const residual = (x: Node, branch: Node): Node => apply({ op: "add", closesBlock: true }, [x, branch]);
export const mul = (a: Node, b: Node): Node => apply({ op: "mul" }, [a, b]);

export function concat(parts: readonly Node[]): Node {
  const channels = parts.reduce((sum, part) => sum + part.channels, 0);
  return parts.length === 1 ? parts[0] : apply({ op: "concat" }, [...parts], channels);
}

export const shuffle = (x: Node, factor: number): Node =>
  factor === 1 ? x : apply({ op: "shuffle", factor }, [x], x.channels / factor ** 2);
export const unshuffle = (x: Node, factor: number, order: PixelOrder): Node =>
  factor === 1 ? x : apply({ op: "unshuffle", factor, order }, [x], x.channels * factor ** 2);
export const enlarge = (x: Node, factor: number): Node =>
  factor === 1 ? x : apply({ op: "enlarge", factor }, [x]);

export const globalMean = (x: Node): Node => apply({ op: "globalMean" }, [x]);
export const maxPool = (x: Node, kernel: number, stride: number, roundUp = false): Node =>
  apply({ op: "maxPool", kernel, stride, roundUp }, [x]);
export const batchNorm = (name: string, x: Node): Node => apply({ op: "batchNorm", name }, [x]);

/** 0.2 is EU-DC's rate. */
export const dropout = (x: Node, rate = 0.2): Node => apply({ op: "dropout", rate }, [x]);
