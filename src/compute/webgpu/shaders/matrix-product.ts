import { blockOf, type Factor, type Gemm } from "./gemm";
import { float, quadsIn, type View } from "./shader";

/** result = alpha · a·b + beta · addend, for views of [batch, rows, columns]. */
export interface MatrixProduct {
  a: View;
  b: View;
  transposeA?: boolean;
  transposeB?: boolean;
  alpha?: number;
  plus?: { beta: number; addend: View };
  /** [splits · batch, rows, columns]: with several splits, each gets the sum over its part of the depth. */
  result: View;
}

export function matrixProduct({
  a,
  b,
  transposeA,
  transposeB,
  alpha = 1,
  plus,
  result,
}: MatrixProduct): Gemm {
  const [batches, rows, columns] = result.shape;
  const [matrices, depth] = [a.shape[0], a.shape[transposeA ? 1 : 2]];
  const splits = batches / matrices;
  const steps = Math.ceil(quadsIn(depth) / splits);
  const exact = 4 * steps * splits === depth;

  // `at` is (the matrix's first row, the block, the split's first step).
  const factor = (name: string, { shape }: View, depthIsLast: boolean, transposed: boolean): Factor => {
    const atDepth = (i: number) => `4 * (at.z + step) + ${i}`;
    const inside = (i: number) => `${atDepth(depthIsLast ? 0 : i)} < ${depth}`;
    const block = depthIsLast
      ? blockOf(name, (i) => `at.x + 4 * at.y + ${i}`, "at.z + step", exact ? undefined : inside)
      : blockOf(name, (i) => `at.x + ${atDepth(i)}`, "at.y", exact ? undefined : inside);
    return {
      locate: `return vec4i(batch % ${matrices} * ${shape[1]}, block, batch / ${matrices} * ${steps}, 0);`,
      load: `return ${transposed ? `transpose(${block})` : block};`,
    };
  };
  const row = `batch * ${rows} + row`;
  const added = plus ? ` + ${float(plus.beta)} * addend_at(${row}, quad)` : "";
  return {
    name: "matrix product",
    reads: { a, b, addend: plus?.addend },
    writes: { result },
    batches,
    rows,
    columns,
    outer: 1,
    steps,
    left: factor("a", a, !transposeA, Boolean(transposeA)),
    right: factor("b", b, Boolean(transposeB), Boolean(transposeB)),
    save: `result_set(${row}, quad, ${float(alpha)} * value${added});`,
  };
}
