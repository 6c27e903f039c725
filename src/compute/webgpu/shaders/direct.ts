// Convolutions as matrix products whose left factor, the patches, is read straight from the picture.
import type { Geometry } from "../../kernels";
import { byGroup, type Destination, finishing } from "./finish";
import { blockOf, type Gemm } from "./gemm";
import { quadsIn, type View } from "./shader";

export interface Convolution {
  x: View;
  taps: View;
  geometry: Geometry;
  /** Turn the filter by 180° and swap its channel axes, which gives the input gradient. */
  turned: boolean;
  destination: Destination;
}

/** Rows are output pixels, the depth is taps × input channels, and each group is one product. */
export function directConvolution({ x, taps, geometry, turned, destination }: Convolution): Gemm {
  const { kernel, stride, padding, groups } = geometry;
  const [n, height, width, channels] = x.shape;
  const [, outHeight, outWidth, outChannels] = destination.y.shape;
  const [inputs, outputs] = [channels / groups, outChannels / groups];
  const finish = finishing(destination, groups);
  const tapRow = (quad: string) => (i: number) => `at.x + (4 * ${quad} + ${i}) * ${groups}`;
  const inputExists = inputs % 4 === 0 ? undefined : (i: number) => `4 * step + ${i} < ${inputs}`;
  return {
    ...finish,
    name: turned ? "direct input gradient" : "direct convolution",
    reads: { ...finish.reads, picture: byGroup(x, groups), taps: byGroup(taps, groups) },
    batches: groups,
    rows: n * outHeight * outWidth,
    columns: outputs,
    outer: kernel ** 2,
    steps: quadsIn(inputs),
    left: {
      locate: /* wgsl */ `
        let pixel = vec4u(4 * block + vec4i(0, 1, 2, 3));
        let y = vec4i(pixel / ${outWidth} % ${outHeight}) * ${stride} + outer / ${kernel} - ${padding};
        let x = vec4i(pixel % ${outWidth}) * ${stride} + outer % ${kernel} - ${padding};
        let row = ((vec4i(pixel / ${outWidth * outHeight}) * ${height} + y) * ${width} + x) * ${groups} + batch;
        return select(vec4i(-1), row, (vec4u(y) < vec4u(${height})) & (vec4u(x) < vec4u(${width})));`,
      load: `return ${blockOf(
        "picture",
        (i) => `at[${i}]`,
        "step",
        (i) => `at[${i}] >= 0`,
      )};`,
    },
    right: turned
      ? {
          locate: `return vec4i((${kernel ** 2 - 1} - outer) * ${outputs * groups} + batch, block, 0, 0);`,
          load: `return transpose(${blockOf("taps", tapRow("at.y"), "step")});`,
        }
      : {
          locate: `return vec4i(outer * ${inputs * groups} + batch, block, 0, 0);`,
          load: `return ${blockOf("taps", tapRow("step"), "at.y", inputExists)};`,
        },
    save: "finish(row, batch, quad, value);",
  };
}

/**
 * Rows are taps × input channels, and the depth is output pixels, a line of the picture to each run.
 * `parts` is [splits, the filter's size]: each split sums over its own lines.
 */
export function directFilterGradient(x: View, dy: View, geometry: Geometry, parts: View): Gemm {
  const { kernel, stride, padding, groups } = geometry;
  const [n, height, width, channels] = x.shape;
  const [, outHeight, outWidth, outChannels] = dy.shape;
  const [inputs, outputs] = [channels / groups, outChannels / groups];
  const [splits, quads, lines] = [parts.shape[0], quadsIn(inputs), n * outHeight];
  const outer = Math.ceil(lines / splits);
  const line = `let line = batch / ${groups} * ${outer} + outer;`;
  const column = (i: number) => `at.y + (4 * step + ${i}) * ${stride}`;
  const exact = outWidth % 4 === 0 && outer * splits === lines;
  return {
    name: "direct filter gradient",
    reads: { picture: byGroup(x, groups), gradient: byGroup(dy, groups) },
    writes: { parts: { region: parts.region, shape: [splits * kernel ** 2 * channels, outputs] } },
    batches: splits * groups,
    rows: 4 * quads * kernel ** 2,
    columns: outputs,
    outer,
    steps: quadsIn(outWidth),
    left: {
      // `at` is (the line's first row, the tap's first column, the quad, the line's width or 0 in the padding).
      locate: /* wgsl */ `
        ${line}
        let tap = block / ${quads};
        let y = line % ${outHeight} * ${stride} + tap / ${kernel} - ${padding};
        let row = (line / ${outHeight} * ${height} + y) * ${width * groups} + batch % ${groups};
        let inside = u32(y) < ${height} && line < ${lines};
        return vec4i(row, tap % ${kernel} - ${padding}, block % ${quads}, select(0, ${width}, inside));`,
      load: `return transpose(${blockOf(
        "picture",
        (i) => `at.x + (${column(i)}) * ${groups}`,
        "at.z",
        (i) => `u32(${column(i)}) < u32(at.w)`,
      )});`,
    },
    right: {
      locate: /* wgsl */ `
        ${line}
        return vec4i(line * ${outWidth * groups} + batch % ${groups}, block, select(0, ${outWidth}, line < ${lines}), 0);`,
      load: `return ${blockOf(
        "gradient",
        (i) => `at.x + (4 * step + ${i}) * ${groups}`,
        "at.y",
        exact ? undefined : (i) => `4 * step + ${i} < at.z`,
      )};`,
    },
    save: /* wgsl */ `
      let input = row % ${4 * quads};
      let tap = batch / ${groups} * ${kernel ** 2} + row / ${4 * quads};
      if (input < ${inputs}) { parts_set((tap * ${inputs} + input) * ${groups} + batch % ${groups}, quad, value); }`,
  };
}
