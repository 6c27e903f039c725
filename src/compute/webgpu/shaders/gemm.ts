// Every heavy kernel is a batch of matrix products, worked in blocks of 4×4. A `Gemm` says where the blocks
// come from and where the results go; a `Tiling` says how threads share the work.
import { four, lines, quadsIn, range, type Shader } from "./shader";

/** The depth is walked in `outer` runs of `steps` blocks, so that costly addressing happens once per run. */
export interface Factor {
  /** The body of (batch, block, outer) → vec4i: whatever `load` needs to know. */
  locate: string;
  /** The body of (at, step) → mat4x4f. Beyond the depth it must give zeros. */
  load: string;
}

export interface Gemm extends Pick<Shader, "name" | "reads" | "writes" | "declarations"> {
  batches: number;
  rows: number;
  columns: number;
  outer: number;
  steps: number;
  /** Each vector of its block is a row. */
  left: Factor;
  /** Each vector of its block is four columns at one depth. */
  right: Factor;
  /** The body of (batch, row, quad, value). */
  save: string;
}

export interface Tiling {
  /** Whether a workgroup stages its blocks in workgroup memory. */
  staged: boolean;
  /** The most blocks of the result that one thread holds, down and across. */
  down: number;
  across: number;
  /** How many threads keep the adapter busy. A product with fewer has its depth split. */
  threads: number;
}

export const tilings = {
  /** For software adapters, where loads are dear and spilled registers cheap. */
  wide: { staged: false, down: 1, across: 8, threads: 256 },
  narrow: { staged: false, down: 1, across: 2, threads: 16_384 },
  staged: { staged: true, down: 1, across: 1, threads: 32_768 },
  stagedLarge: { staged: true, down: 2, across: 2, threads: 16_384 },
} satisfies Record<string, Tiling>;

/** Mesa's software adapter ends any thread's loops after 65,535 turns. Short sums also round less. */
const MAX_STEPS_PER_THREAD = 8192;
const MIN_STEPS_PER_THREAD = 12;
/** Steps that a workgroup stages between two barriers. */
const STAGED_STEPS = 4;

/** Into how many parts to split a depth of `steps` blocks, for a result of `blocks` blocks. */
export function splitsFor({ down, across, threads }: Tiling, blocks: number, steps: number): number {
  const toFill = Math.min(
    Math.ceil((threads * down * across) / blocks),
    Math.floor(steps / MIN_STEPS_PER_THREAD),
    256,
  );
  return Math.max(toFill, Math.ceil(steps / MAX_STEPS_PER_THREAD));
}

/** A block from `name`'s quads. `valid` masks a vector, where any can be missing. */
export const blockOf = (
  name: string,
  row: (i: number) => string,
  quad: string,
  valid?: (i: number) => string,
) =>
  `mat4x4f(${four((i) => {
    const value = `${name}_at(${row(i)}, ${quad})`;
    return valid ? `select(vec4f(), ${value}, ${valid(i)})` : value;
  })})`;

/** The share that splits `total` into equal parts of at most `most`. */
const evenShare = (total: number, most: number) => Math.ceil(total / Math.ceil(total / most));

export function gemmShader(gemm: Gemm, tiling: Tiling): Shader {
  const { name, reads, writes, left, right, batches, rows, columns } = gemm;
  const { declarations = "", ...work } = (tiling.staged ? staged : inRegisters)(gemm, tiling);
  return {
    name,
    reads,
    writes,
    flops: 8 * batches * rows * columns * gemm.outer * gemm.steps,
    declarations: /* wgsl */ `
      ${gemm.declarations ?? ""}
      ${declarations}
      fn locateLeft(batch: i32, block: i32, outer: i32) -> vec4i { ${left.locate} }
      fn loadLeft(at: vec4i, step: i32) -> mat4x4f { ${left.load} }
      fn locateRight(batch: i32, block: i32, outer: i32) -> vec4i { ${right.locate} }
      fn loadRight(at: vec4i, step: i32) -> mat4x4f { ${right.load} }
      fn save(batch: i32, row: i32, quad: i32, value: vec4f) {
        if (row < ${rows} && quad < ${quadsIn(columns)}) { ${gemm.save} }
      }`,
    ...work,
  };
}

/** One thread's sums, as separate variables: drivers keep those in registers, but not arrays. */
function accumulators(down: number, across: number) {
  const column = (j: number, line: (sum: string, i: number, row: number) => string) =>
    lines(4 * down, (row) => line(`sum${row}_${j}`, row >> 2, row & 3));
  const product = (sum: string, i: number, row: number, j: number) =>
    range(4).reduce((total, k) => `fma(vec4f(left${i}[${row}][${k}]), right${j}[${k}], ${total})`, sum);
  return {
    declare: lines(across, (j) => column(j, (sum) => `var ${sum} = vec4f();`)),
    add: (left: (i: number) => string, right: (j: number) => string) => /* wgsl */ `
      ${lines(down, (i) => `let left${i} = ${left(i)};`)}
      ${lines(across, (j) => `let right${j} = ${right(j)};\n${column(j, (sum, i, row) => `${sum} = ${product(sum, i, row, j)};`)}`)}`,
    save: (block: (i: number) => string, quad: (j: number) => string) =>
      lines(across, (j) =>
        column(j, (sum, i, row) => `save(batch, 4 * (${block(i)}) + ${row}, ${quad(j)}, ${sum});`),
      ),
  };
}

/** A workgroup's threads take different rows and the same columns, so the right factor's loads are uniform. */
function inRegisters({ batches, rows, columns, outer, steps }: Gemm, tiling: Tiling) {
  const [down, across] = [evenShare(quadsIn(rows), tiling.down), evenShare(quadsIn(columns), tiling.across)];
  const threads = Math.ceil(quadsIn(rows) / down);
  const workgroupSize = 8 * evenShare(Math.ceil(threads / 8), 8);
  const [groupsDown, groupsAcross] = [
    Math.ceil(threads / workgroupSize),
    Math.ceil(quadsIn(columns) / across),
  ];
  const sums = accumulators(down, across);
  return {
    declarations: "",
    workgroupSize,
    workgroups: batches * groupsDown * groupsAcross,
    main: /* wgsl */ `
      let batch = group / ${groupsAcross} % ${batches};
      let top = (group / ${groupsAcross * batches} * ${workgroupSize} + local) * ${down};
      let first = group % ${groupsAcross} * ${across};
      ${sums.declare}
      for (var outer = 0; outer < ${outer}; outer++) {
        ${lines(down, (i) => `let leftAt${i} = locateLeft(batch, top + ${i}, outer);`)}
        ${lines(across, (j) => `let rightAt${j} = locateRight(batch, first + ${j}, outer);`)}
        for (var step = 0; step < ${steps}; step++) {
          ${sums.add(
            (i) => `loadLeft(leftAt${i}, step)`,
            (j) => `loadRight(rightAt${j}, step)`,
          )}
        }
      }
      ${sums.save(
        (i) => `top + ${i}`,
        (j) => `first + ${j}`,
      )}`,
  };
}

/** A workgroup loads each block once, with neighbouring threads on neighbouring addresses, and shares it. */
function staged({ batches, rows, columns, outer, steps }: Gemm, tiling: Tiling) {
  const [down, across] = [evenShare(quadsIn(rows), tiling.down), evenShare(quadsIn(columns), tiling.across)];
  const threadsAcross = evenShare(Math.ceil(quadsIn(columns) / across), 16 / across);
  const threadsDown = evenShare(Math.ceil(quadsIn(rows) / down), Math.min(32 / down, 16));
  const workgroupSize = threadsDown * threadsAcross;
  const [tall, wide] = [threadsDown * down, threadsAcross * across];
  const [groupsDown, groupsAcross] = [Math.ceil(quadsIn(rows) / tall), Math.ceil(quadsIn(columns) / wide)];
  const sums = accumulators(down, across);

  // A block's four vectors lie apart, so that neighbouring threads read different banks.
  const vector = (side: string, count: number, block: string, v: number) =>
    `staged${side}[(4 * step + ${v}) * ${count} + ${block}]`;
  const stage = (side: string, count: number, origin: string, step: string, block: string) => /* wgsl */ `
    for (var item = local; item < ${count * STAGED_STEPS}; item += ${workgroupSize}) {
      let step = ${step};
      let block = ${block};
      let depth = start + step;
      var loaded = mat4x4f();
      if (depth < ${outer * steps}) {
        loaded = load${side}(locate${side}(batch, ${origin} + block, depth / ${steps}), depth % ${steps});
      }
      ${lines(4, (v) => `${vector(side, count, "block", v)} = loaded[${v}];`)}
    }`;
  const [blockDown, blockAcross] = [
    (i: number) => `y + ${i * threadsDown}`,
    (j: number) => `x + ${j * threadsAcross}`,
  ];
  return {
    declarations: /* wgsl */ `
      var<workgroup> stagedLeft: array<vec4f, ${4 * STAGED_STEPS * tall}>;
      var<workgroup> stagedRight: array<vec4f, ${4 * STAGED_STEPS * wide}>;`,
    workgroupSize,
    workgroups: batches * groupsDown * groupsAcross,
    main: /* wgsl */ `
      let batch = group / ${groupsDown * groupsAcross};
      let top = group / ${groupsAcross} % ${groupsDown} * ${tall};
      let first = group % ${groupsAcross} * ${wide};
      let y = local / ${threadsAcross};
      let x = local % ${threadsAcross};
      ${sums.declare}
      for (var start = 0; start < ${outer * steps}; start += ${STAGED_STEPS}) {
        ${stage("Left", tall, "top", `item % ${STAGED_STEPS}`, `item / ${STAGED_STEPS}`)}
        ${stage("Right", wide, "first", `item / ${wide}`, `item % ${wide}`)}
        workgroupBarrier();
        for (var step = 0; step < ${STAGED_STEPS}; step++) {
          ${sums.add(
            (i) => `mat4x4f(${four((v) => vector("Left", tall, blockDown(i), v))})`,
            (j) => `mat4x4f(${four((v) => vector("Right", wide, blockAcross(j), v))})`,
          )}
        }
        workgroupBarrier();
      }
      ${sums.save(
        (i) => `top + ${blockDown(i)}`,
        (j) => `first + ${blockAcross(j)}`,
      )}`,
  };
}
