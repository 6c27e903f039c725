import { floatsIn, forEachIndex, lanesOf, type Shader, typeOf, type View, widthOf } from "./shader";

/** [groups, rows, columns] → [groups, columns]. */
export interface RowSum {
  parts: View;
  result: View;
}

/** Each takes two of the eight storage bindings that WebGPU guarantees. */
export const MAX_SUMS_AT_ONCE = 4;

/** The last pass of every reduction. One thread adds a column from top to bottom, so results repeat exactly. */
export function rowSumsShader(sums: readonly RowSum[]): Shader {
  let threads = 0;
  const branches = sums.map(({ parts, result }, sum) => {
    const [rows, columns] = [parts.shape[1], widthOf(parts) / lanesOf(parts)];
    const first = threads;
    threads += floatsIn(result) / lanesOf(result);
    return /* wgsl */ `if (index < ${threads}) {
      let place = index - ${first};
      let top = place / ${columns} * ${rows * columns} + place % ${columns};
      var total = ${typeOf(lanesOf(parts))}();
      for (var row = 0; row < ${rows}; row++) { total += parts${sum}[top + row * ${columns}]; }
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
