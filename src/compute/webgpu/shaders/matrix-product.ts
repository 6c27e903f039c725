import { blockOf, type Factor, type Gemm } from "./gemm";
import { float, quadsIn, type View } from "./shader";

/** result = alpha · a·b + beta · addend, for views of [matrices, rows, columns]. */
export interface MatrixProduct {
  a: View;
  b: View;
  transposeA?: boolean;
  transposeB?: boolean;
  /** All views are [rows, matrices, columns] instead. */
  interleaved?: boolean;
  alpha?: number;
  plus?: { beta: number; addend: View };
  /** It may hold several results, one after another. Each then gets the sum over its part of the depth. */
  result: View;
}

export function matrixProduct(product: MatrixProduct): Gemm {
  const { a, b, transposeA = false, transposeB = false, interleaved, alpha = 1, plus, result } = product;
  const [matrixAxis, rowAxis] = interleaved ? [1, 0] : [0, 1];
  const matrices = a.shape[matrixAxis];
  const [rows, depth] = transposeA ? [a.shape[2], a.shape[rowAxis]] : [a.shape[rowAxis], a.shape[2]];
  const splits = (result.shape[0] * result.shape[1]) / (matrices * rows);
  const steps = Math.ceil(quadsIn(depth) / splits);
  const exact = 4 * steps * splits === depth;
  const rowOf = (height: number, matrix: string, row: string) =>
    interleaved ? `(${row}) * ${matrices} + ${matrix}` : `${matrix} * ${height} + ${row}`;

  // `at` is (the matrix, the block, the split's first step).
  const factor = (name: string, { shape }: View, depthIsLast: boolean, transposed: boolean): Factor => {
    const atDepth = (i: number) => `4 * (at.z + step) + ${i}`;
    const inside = (i: number) => `${atDepth(depthIsLast ? 0 : i)} < ${depth}`;
    const row = (i: number) => rowOf(shape[rowAxis], "at.x", depthIsLast ? `4 * at.y + ${i}` : atDepth(i));
    const block = blockOf(name, row, depthIsLast ? "at.z + step" : "at.y", exact ? undefined : inside);
    return {
      locate: `return vec4i(batch % ${matrices}, block, batch / ${matrices} * ${steps}, 0);`,
      load: `return ${transposed ? `transpose(${block})` : block};`,
    };
  };
  const added = plus ? ` + ${float(plus.beta)} * addend_at(place, quad)` : "";
  return {
    name: "matrix product",
    reads: { a, b, addend: plus?.addend },
    writes: { result },
    batches: splits * matrices,
    rows,
    columns: result.shape[2],
    outer: 1,
    steps,
    left: factor("a", a, !transposeA, transposeA),
    right: factor("b", b, transposeB, transposeB),
    save: /* wgsl */ `
      let place = batch / ${matrices} * ${matrices * rows} + ${rowOf(rows, `batch % ${matrices}`, "row")};
      result_set(place, quad, ${float(alpha)} * value${added});`,
  };
}
