import { type Picture, type Plane, whiteOf } from "./picture";

/** Y of ITU-R BT.601, as MATLAB's `rgb2ycbcr` has it: 16 for black and 235 for white at any depth, not rounded. */
export function luma({ width, height, rgb }: Picture): Plane {
  const white = whiteOf(rgb);
  const values = new Float32Array(width * height);
  for (let i = 0, at = 0; i < values.length; i++, at += 3) {
    values[i] = 16 + (65.481 * rgb[at] + 128.553 * rgb[at + 1] + 24.966 * rgb[at + 2]) / white;
  }
  return { width, height, values };
}
