import type { Plane } from "../image/picture";

/** The neighbours of `index` on an axis. Borders mirror without repeating the edge, as in OpenCV. */
export const before = (index: number, length: number): number =>
  index > 0 ? index - 1 : Math.min(1, length - 1);
export const after = (index: number, length: number): number =>
  index < length - 1 ? index + 1 : Math.max(0, length - 2);

/** The 3×3 Sobel gradients of a plane, row by row. */
export function sobel({ width, height, values }: Plane): { gx: Float32Array; gy: Float32Array } {
  const gx = new Float32Array(values.length);
  const gy = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    const up = before(y, height) * width;
    const row = y * width;
    const down = after(y, height) * width;
    for (let x = 0; x < width; x++) {
      const left = before(x, width);
      const right = after(x, width);
      const falling = values[down + right] - values[up + left];
      const rising = values[up + right] - values[down + left];
      gx[row + x] = falling + rising + 2 * (values[row + right] - values[row + left]);
      gy[row + x] = falling - rising + 2 * (values[down + x] - values[up + x]);
    }
  }
  return { gx, gy };
}
