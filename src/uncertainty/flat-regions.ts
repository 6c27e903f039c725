import type { Box, Picture, Plane } from "../image/picture";
import { divide, grow, wholeOf } from "../inference/tiles";

/** In the input's pixels: the side of the squares that are tested, and the margin that must be flat with each. */
const SIDE = 4;
const MARGIN = 8;

function isOneColour({ width, rgb }: Picture, box: Box): boolean {
  const first = 3 * (box.top * width + box.left);
  for (let y = 0; y < box.height; y++) {
    const row = first + 3 * y * width;
    for (let i = 0; i < 3 * box.width; i++) if (rgb[row + i] !== rgb[first + (i % 3)]) return false;
  }
  return true;
}

/**
 * Sets `deviation` to zero where `input` is exactly one colour all around. Dropout shakes a network there too,
 * most at the zero-padded borders, but nothing is being restored, and the EUM would stretch that noise to 255.
 */
export function clearFlatRegions(deviation: Plane, input: Picture): void {
  const whole = wholeOf(input);
  const column = (x: number) => Math.round((x * deviation.width) / input.width);
  const row = (y: number) => Math.round((y * deviation.height) / input.height);
  for (let top = 0; top < input.height; top += SIDE) {
    for (const square of divide({ ...whole, top, height: Math.min(SIDE, input.height - top) }, SIDE)) {
      if (!isOneColour(input, grow(square, MARGIN, whole))) continue;
      const [left, right] = [column(square.left), column(square.left + square.width)];
      for (let y = row(top); y < row(top + square.height); y++) {
        deviation.values.fill(0, y * deviation.width + left, y * deviation.width + right);
      }
    }
  }
}
