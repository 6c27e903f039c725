import type { Tensor4D } from "@tensorflow/tfjs-core";
import type { Node } from "../models/layers";
import { kernels } from "./kernels";
import { enlarged, shuffled } from "./rearrange";
import { type Term, term } from "./term";

/** The value of `output` in one kernel, where `joinFormulas` has found that only a formula lies before it. */
export function workOutFormula(output: Node, known: ReadonlyMap<Node, Tensor4D>): Tensor4D {
  const terms = new Map([...known].map(([node, tensor]) => [node, term(tensor)]));
  const termOf = (node: Node): Term => {
    const found = terms.get(node) ?? define(node);
    terms.set(node, found);
    return found;
  };
  function define(node: Node): Term {
    const [x, other] = node.inputs;
    switch (node.op) {
      case "shuffle":
        return term(shuffled(known.get(x) as Tensor4D, node.factor));
      case "enlarge":
        return term(enlarged(known.get(x) as Tensor4D, node.factor));
      case "affine":
        return termOf(x).mul(node.gain[0]).add(node.offset[0]);
      case "sigmoid":
        return termOf(x).sigmoid();
      default:
        return termOf(x)[node.op as "add" | "mul"](termOf(other));
    }
  }
  return kernels().map([termOf(output)])[0] as Tensor4D;
}
