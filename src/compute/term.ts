import type { Tensor } from "@tensorflow/tfjs-core";
import type { StridedView } from "./kernels";

/** A tensor's values in another order, without a copy. It does not broadcast. */
export interface Rearranged {
  source: Tensor;
  view: StridedView;
  shape: [number, number, number, number];
}

export type Leaf = Tensor | Rearranged | number;
export type Operand = Term | Leaf;
export type Operator = "add" | "sub" | "mul" | "div" | "abs" | "sign" | "step" | "sqrt" | "sigmoid" | "clip";

/**
 * An elementwise formula over tensors, which broadcast as in NumPy. It is written once; WebGPU turns it into
 * one kernel, and WASM into a few tfjs operations.
 */
export class Term {
  constructor(
    readonly operator: Operator | "itself",
    readonly operands: readonly Operand[],
  ) {}

  add = (other: Operand) => (other === 0 ? this : new Term("add", [this, other]));
  sub = (other: Operand) => new Term("sub", [this, other]);
  mul = (other: Operand) => (other === 1 ? this : new Term("mul", [this, other]));
  div = (other: Operand) => new Term("div", [this, other]);
  abs = () => new Term("abs", [this]);
  sign = () => new Term("sign", [this]);
  /** 1 above zero, else 0. */
  step = () => new Term("step", [this]);
  sqrt = () => new Term("sqrt", [this]);
  sigmoid = () => new Term("sigmoid", [this]);
  /** To ±`bound`. */
  clip = (bound: number) => new Term("clip", [this, bound]);

  /** For a term that is 0 or 1. Both alternatives must be finite. */
  choose(ifOne: Operand, ifZero: Operand): Term {
    return ifZero === 0 ? this.mul(ifOne) : this.mul(ifOne).add(term(1).sub(this).mul(ifZero));
  }
}

export const term = (operand: Operand): Term => new Term("itself", [operand]);

export interface Interpreter<Value> {
  leaf(operand: Leaf): Value;
  apply(operator: Operator, operands: Value[]): Value;
}

/** A function that gives terms their values, and works out each shared part once. */
export function termReader<Value>({ leaf, apply }: Interpreter<Value>): (operand: Operand) => Value {
  const known = new Map<Operand, Value>();
  const workOut = (operand: Operand): Value => {
    if (!(operand instanceof Term)) return leaf(operand);
    const operands = operand.operands.map(read);
    return operand.operator === "itself" ? operands[0] : apply(operand.operator, operands);
  };
  const read = (operand: Operand): Value => {
    if (!known.has(operand)) known.set(operand, workOut(operand));
    return known.get(operand) as Value;
  };
  return read;
}
