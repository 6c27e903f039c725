// What a viewer shows, as data, and the colours of any part of it. The screen and a saved PNG both come from here.

import { type ColourMapName, paint } from "../../../image/colour-maps";
import type { Box, Picture, Plane } from "../../../image/picture";

type Values = Plane<ArrayLike<number>>;

/** Each layer is stretched over the whole scene, so it may be coarser than the scene. */
export type Layer = { opacity?: number } & (
  | { kind: "picture"; source: Picture }
  | { kind: "heat"; source: Values; map: ColourMapName; max: number }
  /** One colour, as 0xrrggbb, where the values are over `above`. */
  | { kind: "mask"; source: Values; above: number; colour: number }
);

export const pictureLayer = (source: Picture): Layer => ({ kind: "picture", source });

/** Where each pixel of a result finds its two columns and its two rows in the source. */
export interface Sampling {
  columns: [Int32Array, Int32Array];
  rows: [Int32Array, Int32Array];
}

/**
 * Takes `box` of a source at one pixel for every `step` of its own, where a step under 1 enlarges.
 * Four samples a pixel tame aliasing, and keep the cost to that of the result however large the source is.
 */
export function samplingOf(box: Box, step: number): Sampling {
  const axis = (start: number, length: number): [Int32Array, Int32Array] => {
    const at = (offset: number) =>
      Int32Array.from({ length: Math.ceil(length / step - 1e-6) }, (_, index) =>
        Math.floor(start + Math.min((index + offset) * step, length - step / 8)),
      );
    return [at(0.25), at(0.75)];
  };
  return { columns: axis(box.left, box.width), rows: axis(box.top, box.height) };
}

/** Writes the means of one channel to every `stride`th value of `target`. */
function sample(
  { values, width }: Values,
  { columns: [lefts, rights], rows: [uppers, lowers] }: Sampling,
  target: Uint8ClampedArray | Float32Array,
  { channels = 1, channel = 0, first = 0, stride = 1, gain = 1 } = {},
): void {
  const weight = gain / 4;
  for (let y = 0, to = first; y < uppers.length; y++) {
    const upper = uppers[y] * width * channels + channel;
    const lower = lowers[y] * width * channels + channel;
    for (let x = 0; x < lefts.length; x++, to += stride) {
      const left = lefts[x] * channels;
      const right = rights[x] * channels;
      target[to] =
        weight *
        (values[upper + left] + values[upper + right] + values[lower + left] + values[lower + right]);
    }
  }
}

/** [rows, columns, 4] RGBA, not premultiplied, before the layer's opacity. */
export function coloursOf(layer: Layer, sampling: Sampling): Uint8ClampedArray<ArrayBuffer> {
  const [width, height] = [sampling.columns[0].length, sampling.rows[0].length];
  if (layer.kind === "picture") return pictureColours(layer.source, sampling, width * height);
  const values = new Float32Array(width * height);
  sample(layer.source, sampling, values);
  if (layer.kind === "heat") return paint({ width, height, values }, layer);

  const colours = new DataView(new ArrayBuffer(4 * values.length));
  for (let i = 0; i < values.length; i++) {
    if (values[i] > layer.above) colours.setUint32(4 * i, layer.colour * 256 + 255);
  }
  return new Uint8ClampedArray(colours.buffer);
}

function pictureColours({ rgb, alpha, ...size }: Picture, sampling: Sampling, count: number) {
  const colours = new Uint8ClampedArray(4 * count).fill(255);
  const common = { stride: 4, gain: rgb.BYTES_PER_ELEMENT === 2 ? 1 / 257 : 1 };
  for (const channel of [0, 1, 2]) {
    sample({ ...size, values: rgb }, sampling, colours, { ...common, channels: 3, channel, first: channel });
  }
  if (alpha) sample({ ...size, values: alpha }, sampling, colours, { ...common, first: 3 });
  return colours;
}
