import type { Node } from "../models/layers";

export type ConvNode = Extract<Node, { op: "conv" }>;

/** A convolution and the nodes after it that its kernel computes too. */
export interface FusedConv {
  conv: ConvNode;
  activation?: Extract<Node, { op: "prelu" | "leakyRelu" }>;
  gain: number;
  residual?: Node;
}

/** One kernel's worth of a graph: it gives `node` its value, from those of `inputs`. */
export interface Step {
  node: Node;
  inputs: readonly Node[];
  fused?: FusedConv;
  /** It works out all the nodes between `inputs` and `node` as one formula. */
  isFormula?: boolean;
}

/**
 * Groups sorted `nodes` into steps. A node vanishes into its consumer's step only if it has no other
 * consumer and is not `exposed`.
 */
export function fuse(nodes: readonly Node[], exposed: (node: Node) => boolean): Step[] {
  const consumers = new Map<Node, number>();
  for (const input of nodes.flatMap(({ inputs }) => inputs))
    consumers.set(input, (consumers.get(input) ?? 0) + 1);

  const steps = new Map<Node, Step>();
  const absorb = (node: Node): FusedConv | undefined => {
    // The last input first: in a residual block that is the branch.
    for (const input of node.inputs.toReversed()) {
      const before = consumers.get(input) === 1 && !exposed(input) ? steps.get(input)?.fused : undefined;
      const fused = before && extend(before, node, input);
      if (!fused) continue;
      steps.delete(input);
      return fused;
    }
    return undefined;
  };
  for (const node of nodes) {
    const fused = node.op === "conv" ? { conv: node, gain: 1 } : absorb(node);
    const inputs = fused ? [...fused.conv.inputs, ...(fused.residual ? [fused.residual] : [])] : node.inputs;
    steps.set(node, { node, inputs, fused });
  }
  return [...steps.values()];
}

function extend(fused: FusedConv, node: Node, through: Node): FusedConv | undefined {
  if (fused.residual) return undefined;
  switch (node.op) {
    case "prelu":
    case "leakyRelu":
      return fused.activation || fused.gain !== 1 ? undefined : { ...fused, activation: node };
    case "affine": {
      const plainGain = node.gain.length === 1 && node.offset.every((offset) => offset === 0);
      return plainGain ? { ...fused, gain: fused.gain * node.gain[0] } : undefined;
    }
    case "add":
      return { ...fused, residual: node.inputs.find((input) => input !== through) };
    default:
      return undefined;
  }
}

const isPointwise = ({ node, fused }: Step) =>
  !fused &&
  (["add", "mul", "sigmoid"].includes(node.op) ||
    (node.op === "affine" && node.gain.length === 1 && node.offset.length === 1));

/**
 * Joins shuffles and enlargements with the pointwise steps after them, so that no picture of the full size is
 * written but the last. A formula has no gradient.
 */
export function joinFormulas(steps: readonly Step[], exposed: (node: Node) => boolean): Step[] {
  /** The inputs of each step that vanishes into its readers. */
  const vanished = new Map<Node, readonly Node[]>();
  return steps.flatMap((step) => {
    const { node } = step;
    const isFormula = step.inputs.some((input) => vanished.has(input));
    const inputs = step.inputs.flatMap((input) => vanished.get(input) ?? input);
    const takesItIn = (reader: Step) =>
      !reader.inputs.includes(node) || (isPointwise(reader) && reader.node.channels === node.channels);
    const mayVanish = isFormula || node.op === "shuffle" || node.op === "enlarge";
    if (!mayVanish || exposed(node) || !steps.every(takesItIn))
      return isFormula ? { node, inputs: [...new Set(inputs)], isFormula } : step;
    vanished.set(node, inputs);
    return [];
  });
}
