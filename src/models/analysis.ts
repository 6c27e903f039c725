// What a network costs and how far it sees, worked out from its graph alone.
import { interpret, sortNodes } from "./graph";
import type { Network, Node } from "./layers";
import { outputsOf } from "./parameters";

export interface Size {
  width: number;
  height: number;
}

/** The height and width of every node, for an input of `size`. */
export function sizesOf(outputs: readonly Node[], size: Size): Map<Node, Size> {
  return interpret<Size>(outputs, (node, [from = size]) => ({
    width: sideAfter(node, from.width),
    height: sideAfter(node, from.height),
  }));
}

function sideAfter(node: Node, side: number): number {
  switch (node.op) {
    case "conv":
      return Math.floor((side + 2 * node.padding - node.kernel) / node.stride) + 1;
    case "maxPool":
      return (node.roundUp ? Math.ceil : Math.floor)((side - node.kernel) / node.stride) + 1;
    case "globalMean":
      return 1;
    default:
      return side / strideOf(node);
  }
}

/** How many of its input's pixels one of the node's pixels steps over. */
function strideOf(node: Node): number {
  if (node.op === "unshuffle") return node.factor;
  if (node.op === "shuffle" || node.op === "enlarge") return 1 / node.factor;
  return "stride" in node ? node.stride : 1;
}

/** The convolutions of one forward pass on one picture, with a multiply-add as two operations. */
export function flopsOf(outputs: readonly Node[], size: Size): number {
  let flops = 0;
  for (const [node, { width, height }] of sizesOf(outputs, size)) {
    if (node.op !== "conv") continue;
    flops += (2 * width * height * node.channels * node.inputs[0].channels * node.kernel ** 2) / node.groups;
  }
  return flops;
}

/** Floats for one picture: those of all nodes together, and those of the largest. */
export function activationsOf(outputs: readonly Node[], size: Size): { total: number; largest: number } {
  let total = 0;
  let largest = 0;
  for (const [{ channels }, { width, height }] of sizesOf(outputs, size)) {
    total += width * height * channels;
    largest = Math.max(largest, width * height * channels);
  }
  return { total, largest };
}

/** In input pixels: the side of a node's pixel, and how far past that pixel the node sees. */
function fieldsOf(outputs: readonly Node[]) {
  return interpret<{ pixel: number; radius: number }>(outputs, (node, inputs) => {
    const pixel = inputs[0]?.pixel ?? 1;
    const radius = Math.max(0, ...inputs.map((field) => field.radius));
    const grown = "kernel" in node ? radius + (node.kernel >> 1) * pixel : radius;
    return { pixel: pixel * strideOf(node), radius: grown };
  });
}

const coarsestPixel = (fields: Iterable<{ pixel: number }>): number =>
  Math.round([...fields].reduce((coarsest, { pixel }) => Math.max(coarsest, pixel), 1));

export interface Reach {
  /** In pixels of the network's input, and a multiple of `sideMultipleOf`. */
  radius: number;
  /** False where a global mean lets every pixel affect every other. `radius` is then that of the filters. */
  bounded: boolean;
}

/** The margin that a tile needs for its result to equal the whole picture's. */
export function reachOf(outputs: readonly Node[]): Reach {
  const fields = fieldsOf(outputs);
  const cell = coarsestPixel(fields.values());
  const radius = Math.max(...outputs.map((output) => fields.get(output)?.radius ?? 0));
  return {
    radius: cell * Math.ceil(radius / cell),
    bounded: [...fields.keys()].every((node) => node.op !== "globalMean"),
  };
}

/** What the sides of the input must be divisible by. */
export const sideMultipleOf = (network: Network<never>): number =>
  coarsestPixel(fieldsOf(outputsOf(network)).values());

/** The filters that Muon moves: all but those that read the input, or write a picture, a mask or a logit. */
export function bodyFilters(network: Network<never>): string[] {
  const outputs = outputsOf(network);
  const nodes = sortNodes(outputs);
  const showsInput = interpret<boolean>(
    outputs,
    (node, inputs) => node.op !== "conv" && inputs.every(Boolean),
  );
  const reachesOutput = new Set(outputs);
  for (const node of nodes.toReversed()) {
    if (node.op === "conv" || !reachesOutput.has(node)) continue;
    for (const input of node.inputs) reachesOutput.add(input);
  }
  const names = nodes.flatMap((node) =>
    node.op === "conv" && !reachesOutput.has(node) && !showsInput.get(node.inputs[0])
      ? [`${node.name}.weight`]
      : [],
  );
  return [...new Set(names)];
}
