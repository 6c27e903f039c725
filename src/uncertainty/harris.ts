// Flat, edge and corner regions by Harris's response, with the thresholds of CDC (Wei et al., 2020).

import type { Batch } from "../datasets/dataset";
import { fromFloats } from "../image/floats";
import { luma } from "../image/luma";
import type { Picture, Plane } from "../image/picture";
import { after, before, sobel } from "./sobel";

export const FLAT = 0;
export const EDGE = 1;
export const CORNER = 2;

const HARRIS_K = 0.04;
/** Shares of the largest response. */
const CORNER_ABOVE = 0.01;
const EDGE_BELOW = -0.001;

/** det − k·trace² of the gradients' products, summed over 3×3 pixels: OpenCV's `cornerHarris`, unscaled. */
function harrisResponse(plane: Plane): Float32Array {
  const { width, height } = plane;
  const { gx, gy } = sobel(plane);
  const response = new Float32Array(width * height);
  const [xx, xy, yy] = [0, 1, 2].map(() => new Float64Array(width));
  for (let y = 0; y < height; y++) {
    const [up, row, down] = [before(y, height) * width, y * width, after(y, height) * width];
    for (let x = 0; x < width; x++) {
      xx[x] = gx[up + x] * gx[up + x] + gx[row + x] * gx[row + x] + gx[down + x] * gx[down + x];
      xy[x] = gx[up + x] * gy[up + x] + gx[row + x] * gy[row + x] + gx[down + x] * gy[down + x];
      yy[x] = gy[up + x] * gy[up + x] + gy[row + x] * gy[row + x] + gy[down + x] * gy[down + x];
    }
    for (let x = 0; x < width; x++) {
      const left = before(x, width);
      const right = after(x, width);
      const a = xx[left] + xx[x] + xx[right];
      const b = xy[left] + xy[x] + xy[right];
      const c = yy[left] + yy[x] + yy[right];
      response[row + x] = a * c - b * b - HARRIS_K * (a + c) * (a + c);
    }
  }
  return response;
}

/** `FLAT`, `EDGE` or `CORNER` for each pixel of a luma plane, relative to its strongest corner. */
export function harrisComponents(plane: Plane): Plane<Uint8Array> {
  const response = harrisResponse(plane);
  let highest = 0;
  let lowest = 0;
  for (let i = 0; i < response.length; i++) {
    if (response[i] > highest) highest = response[i];
    else if (response[i] < lowest) lowest = response[i];
  }
  // With straight edges alone no response is positive, and the thresholds would change sign.
  const strongest = highest > 0 ? highest : -lowest;
  const values = new Uint8Array(response.length);
  for (let i = 0; i < values.length; i++) {
    values[i] =
      response[i] > CORNER_ABOVE * strongest ? CORNER : response[i] < EDGE_BELOW * strongest ? EDGE : FLAT;
  }
  return { width: plane.width, height: plane.height, values };
}

/** Holds the samples of 8-bit and 16-bit files without loss. */
const SIXTEEN_BITS: Picture = { width: 0, height: 0, rgb: new Uint16Array(), grey: false };

/** [count, size, size]: 1 on the edges and corners of each target patch, else 0. */
export function harrisHardMaps({ count, size, target }: Batch): Float32Array {
  const pixels = size * size;
  const maps = new Float32Array(count * pixels);
  for (let start = 0; start < maps.length; start += pixels) {
    const rgb = target.subarray(3 * start, 3 * (start + pixels));
    const { values } = harrisComponents(luma(fromFloats(rgb, { width: size, height: size }, SIXTEEN_BITS)));
    for (let i = 0; i < pixels; i++) maps[start + i] = values[i] === FLAT ? 0 : 1;
  }
  return maps;
}
