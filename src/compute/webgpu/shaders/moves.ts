// Shaders that move values about.
import { HASH_MULTIPLIERS, type StridedView } from "../../kernels";
import {
  float,
  floatsIn,
  forEachIndex,
  four,
  lanesOf,
  lines,
  reshaped,
  type Shader,
  stridedIndex,
  type View,
  widthOf,
} from "./shader";

/** A view as a flat list, of vec4f if `lanes` is 4. */
const flat = (view: View, lanes: number) => reshaped(view, floatsIn(view) / lanes, lanes);

export const copyShader = (source: View, result: View, lead: number): Shader => ({
  name: "copy",
  reads: { source: flat(source, 1) },
  writes: { result: flat(result, 1) },
  ...forEachIndex(floatsIn(source), `result[index + ${lead}] = source[index];`),
});

export function gatherShader(
  source: View,
  result: View,
  { sides, strides, offset = 0 }: StridedView,
): Shader {
  const aligned = [floatsIn(source), offset, sides.at(-1) ?? 1, ...strides.slice(0, -1)].every(
    (n) => n % 4 === 0,
  );
  const readLanes = aligned && strides.at(-1) === 1 ? 4 : 1;
  const lanes = floatsIn(result) % 4 === 0 ? 4 : 1;
  const read = (lane: number) =>
    `source[(${offset} + ${stridedIndex(`index * ${lanes} + ${lane}`, sides, strides)}) / ${readLanes}]`;
  return {
    name: "gather",
    reads: { source: flat(source, readLanes) },
    writes: { result: flat(result, lanes) },
    ...forEachIndex(
      floatsIn(result) / lanes,
      `result[index] = ${lanes === readLanes ? read(0) : `vec4f(${four(read)})`};`,
    ),
  };
}

/** Copies `parts` side by side into each row of `result`, from column `first` on. */
export function concatShader(parts: readonly View[], result: View, first: number): Shader {
  const lanes = first % 4 === 0 && [result, ...parts].every((view) => lanesOf(view) === 4) ? 4 : 1;
  const widths = parts.map((part) => widthOf(part) / lanes);
  const starts = [0];
  for (const width of widths) starts.push(starts[starts.length - 1] + width);
  const total = starts[parts.length];
  const cases = widths.map(
    (width, part) =>
      `if (column < ${starts[part + 1]}) { result[to] = part${part}[row * ${width} + column - ${starts[part]}]; }`,
  );
  return {
    name: "concat",
    reads: Object.fromEntries(parts.map((part, index) => [`part${index}`, flat(part, lanes)])),
    writes: { result: flat(result, lanes) },
    ...forEachIndex(
      (floatsIn(result) / widthOf(result)) * total,
      /* wgsl */ `
      let row = index / ${total};
      let column = index % ${total};
      let to = row * ${widthOf(result) / lanes} + ${first / lanes} + column;
      ${cases.join(" else ")}`,
    ),
  };
}

/** Moves equal matrices between a `batch` and their `offsets` in a `span` of a device array. */
export function matricesShader(
  way: "load" | "store",
  span: View,
  batch: View,
  offsets: readonly number[],
): Shader {
  const size = floatsIn(batch) / offsets.length;
  const [scattered, packed] = [{ span: flat(span, 1) }, { batch: flat(batch, 1) }];
  const inSpan = `span[offsets[index / ${size}] + index % ${size}]`;
  return {
    name: `${way} matrices`,
    reads: way === "load" ? scattered : packed,
    writes: way === "load" ? packed : scattered,
    declarations: `const offsets = array(${offsets.join(", ")});`,
    ...forEachIndex(
      floatsIn(batch),
      way === "load" ? `batch[index] = ${inSpan};` : `${inSpan} = batch[index];`,
    ),
  };
}

export function dropoutShader(source: View, seed: View, result: View, salt: number, rate: number): Shader {
  const lanes = floatsIn(source) % 4 === 0 ? 4 : 1;
  const threshold = Math.round(rate * 2 ** 24);
  const dropped = (lane: number) =>
    `((hash(hash(u32(index * ${lanes} + ${lane})) ^ key) >> 8) < ${threshold}),`;
  return {
    name: "dropout",
    reads: { source: flat(source, lanes), seed: flat(seed, 1) },
    writes: { result: flat(result, lanes) },
    declarations: /* wgsl */ `
      fn hash(value: u32) -> u32 {
        var bits = (value ^ (value >> 16)) * ${HASH_MULTIPLIERS[0]}u;
        bits = (bits ^ (bits >> 15)) * ${HASH_MULTIPLIERS[1]}u;
        return bits ^ (bits >> 16);
      }`,
    ...forEachIndex(
      floatsIn(source) / lanes,
      /* wgsl */ `
      let key = hash(hash(u32(seed[0])) ^ ${salt}u);
      let dropped = ${lanes === 4 ? "vec4<bool>" : "bool"}(${lines(lanes, dropped)});
      result[index] = select(source[index] * ${float(1 / (1 - rate))}, ${lanes === 4 ? "vec4f" : "f32"}(), dropped);`,
    ),
  };
}
