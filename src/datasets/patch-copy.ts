// The loop that bounds a fast GPU: crop, flip, enlarge and convert a patch in one pass.

import { type Box, type Picture, type Plane, whiteOf } from "../image/picture";

export interface Flips {
  across: boolean;
  down: boolean;
  transpose: boolean;
}

/** Pixel (x, y) of a patch is pixel `rows[y] + columns[x]` of its source. */
interface Offsets {
  rows: Int32Array;
  columns: Int32Array;
}

/** `box` is in HR pixels, `ratio` of which make one of the source's. */
function offsetsOf(width: number, ratio: number, box: Box, { across, down, transpose }: Flips): Offsets {
  const side = box.width;
  const rows = new Int32Array(side);
  const columns = new Int32Array(side);
  for (let i = 0; i < side; i++) {
    rows[down ? side - 1 - i : i] = Math.floor((box.top + i) / ratio) * width;
    columns[across ? side - 1 - i : i] = Math.floor((box.left + i) / ratio);
  }
  return transpose ? { rows: columns, columns: rows } : { rows, columns };
}

/** Writes [side, side, 3] in 0..1 as patch number `sample` of `patches`, enlarged by nearest neighbour. */
export function copyColours(
  picture: Picture,
  ratio: number,
  box: Box,
  flips: Flips,
  patches: Float32Array,
  sample: number,
): void {
  const { rows, columns } = offsetsOf(picture.width, ratio, box, flips);
  const { rgb } = picture;
  const unit = 1 / whiteOf(rgb);
  const side = box.width;
  for (let y = 0, to = sample * side * side * 3; y < side; y++) {
    const row = rows[y];
    if (y > 0 && row === rows[y - 1]) {
      patches.copyWithin(to, to - side * 3, to);
      to += side * 3;
      continue;
    }
    for (let x = 0; x < side; x++, to += 3) {
      const from = (row + columns[x]) * 3;
      patches[to] = rgb[from] * unit;
      patches[to + 1] = rgb[from + 1] * unit;
      patches[to + 2] = rgb[from + 2] * unit;
    }
  }
}

/** Writes [side, side] in 0..1 as patch number `sample` of `patches`. */
export function copyGuide(
  { values, width }: Plane<Uint8Array>,
  box: Box,
  flips: Flips,
  patches: Float32Array,
  sample: number,
): void {
  const { rows, columns } = offsetsOf(width, 1, box, flips);
  const side = box.width;
  for (let y = 0, to = sample * side * side; y < side; y++) {
    for (let x = 0; x < side; x++) patches[to++] = values[rows[y] + columns[x]] / 255;
  }
}
