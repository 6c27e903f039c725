import { floatsIn, forEachIndex, lanesOf, lines, type Shader, typeOf, type View, widthOf } from "./shader";

/** [groups, rows, columns] → [groups, columns]. */
export interface RowSum {
  parts: View;
  result: View;
}

/** Each takes two of the eight storage bindings that WebGPU guarantees. */
export const MAX_SUMS_AT_ONCE = 4;
/** So few threads cannot hide a GPU's wait for memory, unless each has several loads under way. */
const ROWS_AT_ONCE = 8;

/** The last pass of every reduction. One thread adds a column from top to bottom, so results repeat exactly. */
export function rowSumsShader(sums: readonly RowSum[]): Shader {
  let threads = 0;
  const branches = sums.map(({ parts, result }, sum) => {
    const [rows, columns] = [parts.shape[1], widthOf(parts) / lanesOf(parts)];
    const add = (count: number) => /* wgsl */ `
      ${lines(count, (i) => `let part${i} = parts${sum}[top + (row + ${i}) * ${columns}];`)}
      ${lines(count, (i) => `total += part${i};`)}`;
    const first = threads;
    threads += floatsIn(result) / lanesOf(result);
    return /* wgsl */ `if (index < ${threads}) {
      let place = index - ${first};
      let top = place / ${columns} * ${rows * columns} + place % ${columns};
      var total = ${typeOf(lanesOf(parts))}();
      var row = 0;
      for (; row + ${ROWS_AT_ONCE} <= ${rows}; row += ${ROWS_AT_ONCE}) { ${add(ROWS_AT_ONCE)} }
      ${add(rows % ROWS_AT_ONCE)}
      result${sum}[place] = total;
    }`;
  });
  return {
    name: "row sums",
    reads: Object.fromEntries(sums.map(({ parts }, sum) => [`parts${sum}`, parts])),
    writes: Object.fromEntries(sums.map(({ result }, sum) => [`result${sum}`, result])),
    ...forEachIndex(threads, branches.join(" else ")),
  };
}
