// What all our shaders share: bindings, accessors and the entry point. Sizes are baked into the source.
import type { Dispatch, Region } from "../dispatch";

/** A tensor as a shader sees it: rows of `shape.at(-1)` columns. */
export interface View {
  region: Region;
  shape: readonly number[];
}

type Views = Record<string, View | undefined>;

/**
 * A view named `x` is declared as `x`, of vec4f if its width allows and else of f32. Either way, four
 * neighbouring columns (a quad) are read with `x_at(row, quad)` and written with `x_set(row, quad, value)`.
 */
export interface Shader {
  name: string;
  reads: Views;
  writes: Views;
  declarations?: string;
  /** Runs with `group`, the workgroup's number, and `local`, the thread's number in it. */
  main: string;
  workgroupSize: number;
  workgroups: number;
  flops?: number;
}

const MAX_WORKGROUPS_PER_AXIS = 65_535;
const FLAT_WORKGROUP_SIZE = 64;

export const widthOf = ({ shape }: Pick<View, "shape">): number => shape.at(-1) ?? 1;
export const lanesOf = (view: Pick<View, "shape">): 1 | 4 => (widthOf(view) % 4 === 0 ? 4 : 1);
export const quadsIn = (count: number): number => Math.ceil(count / 4);
export const floatsIn = ({ region }: View): number => region.size / 4;
export const reshaped = ({ region }: View, ...shape: number[]): View => ({ region, shape });
export const typeOf = (lanes: number): string => (lanes === 4 ? "vec4f" : "f32");
export const float = (value: number): string => `f32(${Math.fround(value).toExponential()})`;

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
export const lines = (count: number, line: (index: number) => string): string =>
  range(count).map(line).join("\n");
export const four = (item: (index: number) => string): string => range(4).map(item).join(", ");

/** WGSL for where `element` of a tensor with `sides` lies, in a source with `strides`. Division is dear. */
export function stridedIndex(element: string, sides: readonly number[], strides: readonly number[]): string {
  const axes: { side: number; stride: number; step: number }[] = [];
  for (let axis = sides.length - 1, step = 1; axis >= 0; step *= sides[axis--]) {
    const [side, stride, inner] = [sides[axis], strides[axis], axes.at(-1)];
    if (inner && stride === inner.side * inner.stride) inner.side *= side;
    else if (side > 1) axes.push({ side, stride, step });
  }
  // With q as each axis's quotient, its position is q − side · (the next axis's q).
  const terms = axes.flatMap(({ stride, step }, axis) => {
    const weight = stride - (axis > 0 ? axes[axis - 1].side * axes[axis - 1].stride : 0);
    return weight === 0 ? [] : `i32(u32(${element}) / ${step}) * ${weight}`;
  });
  return terms.join(" + ") || "0";
}

/** `body` runs once for each `index` below `count`. */
export const forEachIndex = (count: number, body: string) => ({
  workgroupSize: FLAT_WORKGROUP_SIZE,
  workgroups: Math.ceil(count / FLAT_WORKGROUP_SIZE),
  main: /* wgsl */ `
    let index = group * ${FLAT_WORKGROUP_SIZE} + local;
    if (index >= ${count}) { return; }
    ${body}`,
});

type Assembled = Pick<Dispatch, "code" | "bindings" | "workgroups">;

/** Dispatches that share out the workgroups. They have one pipeline, and a uniform says where each begins. */
export function assembleSlices(shader: Shader, count: number): Assembled[] {
  const size = Math.ceil(shader.workgroups / count);
  const binding = Object.values({ ...shader.reads, ...shader.writes }).filter(Boolean).length;
  const slice = assemble({
    ...shader,
    workgroups: size,
    declarations: /* wgsl */ `
      ${shader.declarations ?? ""}
      @group(0) @binding(${binding}) var<uniform> firstGroup: i32;
      fn work(group: i32, local: i32) { ${shader.main} }`,
    main: `if (firstGroup + group < ${shader.workgroups}) { work(firstGroup + group, local); }`,
  });
  return range(Math.ceil(shader.workgroups / size)).map((index) => {
    const region = { size: 4, contents: Int32Array.of(index * size).buffer };
    return { ...slice, bindings: [...slice.bindings, { region, written: false }] };
  });
}

export function assemble(shader: Shader): Assembled {
  const list = (views: Views, written: boolean) =>
    Object.entries(views).flatMap(([name, view]) => (view ? [{ name, view, written }] : []));
  const bound = [...list(shader.reads, false), ...list(shader.writes, true)];
  const rows = Math.ceil(shader.workgroups / MAX_WORKGROUPS_PER_AXIS);
  const columns = Math.ceil(shader.workgroups / rows);
  const code = /* wgsl */ `
    ${bound.map(({ name, view, written }, binding) => declare(name, view, written, binding)).join("\n")}
    ${shader.declarations ?? ""}
    @compute @workgroup_size(${shader.workgroupSize})
    fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) localIndex: u32) {
      ${bound.map(({ name }) => `_ = &${name};`).join(" ")}
      let group = i32(groupId.y * ${columns} + groupId.x);
      let local = i32(localIndex);
      ${rows > 1 ? `if (group >= ${shader.workgroups}) { return; }` : ""}
      ${shader.main}
    }`;
  const bindings = bound.map(({ view, written }) => ({ region: view.region, written }));
  return { code, bindings, workgroups: [columns, rows, 1] };
}

function declare(name: string, view: View, written: boolean, binding: number): string {
  const width = widthOf(view);
  const whole = `${name}[row * ${width >> 2} + quad]`;
  const single = (lane: number) => `${name}[row * ${width} + 4 * quad + ${lane}]`;
  const exists = (lane: number) => `4 * quad + ${lane} < ${width}`;
  const [get, set] =
    lanesOf(view) === 4
      ? [whole, `${whole} = value;`]
      : [
          `vec4f(${four((lane) => (lane < width ? `select(0, ${single(lane)}, ${exists(lane)})` : "0"))})`,
          lines(Math.min(4, width), (lane) => `if (${exists(lane)}) { ${single(lane)} = value[${lane}]; }`),
        ];
  return /* wgsl */ `
    @group(0) @binding(${binding})
    var<storage, ${written ? "read_write" : "read"}> ${name}: array<${typeOf(lanesOf(view))}>;
    ${written ? `fn ${name}_set(row: i32, quad: i32, value: vec4f) { ${set} }` : `fn ${name}_at(row: i32, quad: i32) -> vec4f { return ${get}; }`}`;
}
