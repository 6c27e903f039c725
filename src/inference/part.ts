// Pieces of a network that run on their own, and the form of a piece that hides a window's overhang.

import { sizesOf } from "../models/analysis";
import { interpret, sortNodes } from "../models/graph";
import { concat, enlarge, globalMean, input, mul, type Node } from "../models/layers";
import { type Layout, totalFloats } from "./field";

export type Layouts = Map<Node, Layout>;

/** The layout of every node, where the graph's input has `density` pixels along a cell. */
export function layoutsOf(outputs: readonly Node[], density = 1): Layouts {
  const sizes = [...sizesOf(outputs, { width: density, height: density })];
  return new Map(sizes.map(([node, { width }]) => [node, { density: width, channels: node.channels }]));
}

/** For a map that is known to hold `node`. */
export const lookUp = <Value>(values: ReadonlyMap<Node, Value>, node: Node): Value =>
  values.get(node) as Value;

/** A graph of its own, whose inputs all lie on the grid of cells, so that its analysis is in cells. */
export interface Part {
  /** The node to feed, for each node of the whole network that the part reads. */
  feeds: Map<Node, Node>;
  outputs: Node[];
}

/** What lies between `outputs` and the `known` nodes, which include the network's input. */
export function extractPart(outputs: readonly Node[], known: ReadonlySet<Node>, layouts: Layouts): Part {
  const feeds = new Map<Node, Node>();
  const copies = new Map<Node, Node>();
  for (const node of sortNodes(outputs, known)) {
    if (known.has(node)) feeds.set(node, enlarge(input(node.channels), lookUp(layouts, node).density));
    copies.set(node, feeds.get(node) ?? { ...node, inputs: node.inputs.map((from) => lookUp(copies, from)) });
  }
  return { feeds, outputs: outputs.map((output) => lookUp(copies, output)) };
}

/**
 * The features that enter an upsampler with filters after it. Cutting there lets the trunk, which sees far,
 * run in large tiles, and the upsampler, whose features are scale² times as large, in small ones.
 */
export function upsamplerInputs(outputs: readonly Node[], layouts: Layouts): Node[] {
  const isCoarse = (node: Node) => lookUp(layouts, node).density === 1;
  const lastFeatures = interpret<Node | undefined>(outputs, (node, [inherited]) => {
    if (!isCoarse(node)) return inherited;
    return node.op === "conv" ? node.inputs[0] : inherited && node.inputs.length === 1 ? inherited : node;
  });
  const fineFilters = sortNodes(outputs).filter((node) => node.op === "conv" && !isCoarse(node));
  const features = new Set(fineFilters.flatMap((filter) => lastFeatures.get(filter) ?? []));
  return [...features].filter((node) => node.op !== "input");
}

/** The nodes that hold one value per channel for a whole window: global means, `given` ones, and what follows from them. */
export const pooledNodes = (outputs: readonly Node[], given: readonly Node[]): Map<Node, boolean> =>
  interpret<boolean>(
    outputs,
    (node, inputs) =>
      node.op === "globalMean" || given.includes(node) || (inputs.length > 0 && inputs.every(Boolean)),
  );

/** The most floats per cell that are alive at once, if each node is freed after its last use. */
export function peakFloats(outputs: readonly Node[]): number {
  const layouts = layoutsOf(outputs);
  const alive = new Set(outputs);
  let peak = 0;
  for (const node of sortNodes(outputs).toReversed()) {
    for (const from of node.inputs) alive.add(from);
    peak = Math.max(peak, totalFloats([...alive].map((each) => lookUp(layouts, each))));
    alive.delete(node);
  }
  return peak;
}

export interface MaskedPart extends Part {
  /** To feed: [1, rows, columns, 1] cells, 1 on the picture and 0 beyond it. */
  mask: Node;
  /** To feed: [1, 1, 1, 1], the window's area over the picture's. */
  areaRatio: Node;
}

/**
 * The same part for a window that is larger than the picture. Features beyond the picture are zeroed before
 * each filter, which is just what padding does at the picture's true border, so the result is exact.
 */
export function maskPart({ feeds, outputs }: Part): MaskedPart {
  const layouts = layoutsOf(outputs);
  const mask = input(1);
  const areaRatio = input(1);
  const masks = new Map<number, Node>();
  const zeroed = new Map<Node, Node>([...feeds.values()].map((fed) => [fed, fed]));
  const zero = (node: Node, density: number): Node => {
    if (node.op === "concat") return concat(node.inputs.map((from) => zero(from, density)));
    const atDensity = masks.get(density) ?? enlarge(mask, density);
    masks.set(density, atDensity);
    if (!zeroed.has(node)) zeroed.set(node, mul(node, atDensity));
    return lookUp(zeroed, node);
  };
  const copies = interpret<Node>(outputs, (node, inputs) => {
    if (node.op === "input" || zeroed.has(node)) return node;
    const { density } = lookUp(layouts, node.inputs[0]);
    if (node.op === "globalMean") return mul(globalMean(zero(inputs[0], density)), areaRatio);
    return { ...node, inputs: node.op === "conv" && node.padding > 0 ? [zero(inputs[0], density)] : inputs };
  });
  return { feeds, outputs: outputs.map((output) => lookUp(copies, output)), mask, areaRatio };
}
