// Wang, Bovik, Sheikh and Simoncelli (2004), with an 11×11 Gaussian window at the positions where it fits.

import type { Picture, Plane } from "../image/picture";
import { mirror } from "../image/resize";
import { type Protocol, planesToCompare } from "./protocol";
import { mean } from "./statistics";

const WINDOW = 11;
const C1 = (0.01 * 255) ** 2;
const C2 = (0.03 * 255) ** 2;

/** From the centre outwards. */
const bell = [0, 1, 2, 3, 4, 5].map((distance) => Math.exp(-(distance ** 2) / (2 * 1.5 ** 2)));
const bellTotal = 2 * bell.reduce((sum, weight) => sum + weight) - bell[0];
const weights = bell.map((weight) => weight / bellTotal);

/** For RGB, the mean over the channels. */
export function ssim(picture: Picture, reference: Picture, protocol: Protocol): number {
  const prepare = protocol.subsamplesSsim ? subsample : (plane: Plane) => plane;
  return mean(
    planesToCompare(picture, reference, protocol).map(([a, b]) => planeSsim(prepare(a), prepare(b))),
  );
}

/** Each row holds four moments per pixel: a, b, a² + b² and ab. Only the window's rows are kept. */
function planeSsim(a: Plane, b: Plane): number {
  const [columns, rows] = [a.width - WINDOW + 1, a.height - WINDOW + 1];
  if (columns < 1 || rows < 1) {
    throw new Error(
      `SSIM needs ${WINDOW}×${WINDOW} pixels inside the border, and there are ${a.width}×${a.height}. Use a larger picture.`,
    );
  }
  const moments = new Float64Array(4 * a.width);
  const recent = Array.from({ length: WINDOW }, () => new Float64Array(4 * columns));
  const local = new Float64Array(4 * columns);
  let sum = 0;
  for (let y = 0; y < a.height; y++) {
    takeMoments(a.values, b.values, y * a.width, moments);
    recent.push(...recent.splice(0, 1));
    blurAcross(moments, recent[WINDOW - 1]);
    if (y < WINDOW - 1) continue;
    blurDown(recent, local);
    sum += sumOfSimilarities(local);
  }
  return sum / (columns * rows);
}

function takeMoments(a: Float32Array, b: Float32Array, start: number, moments: Float64Array): void {
  for (let at = 0, i = start; at < moments.length; at += 4, i++) {
    moments[at] = a[i];
    moments[at + 1] = b[i];
    moments[at + 2] = a[i] * a[i] + b[i] * b[i];
    moments[at + 3] = a[i] * b[i];
  }
}

function blurAcross(row: Float64Array, blurred: Float64Array): void {
  const [w0, w1, w2, w3, w4, w5] = weights;
  for (let i = 0; i < blurred.length; i++) {
    blurred[i] =
      w0 * row[i + 20] +
      w1 * (row[i + 16] + row[i + 24]) +
      w2 * (row[i + 12] + row[i + 28]) +
      w3 * (row[i + 8] + row[i + 32]) +
      w4 * (row[i + 4] + row[i + 36]) +
      w5 * (row[i] + row[i + 40]);
  }
}

function blurDown(rows: Float64Array[], blurred: Float64Array): void {
  const [w0, w1, w2, w3, w4, w5] = weights;
  const [up5, up4, up3, up2, up1, centre, down1, down2, down3, down4, down5] = rows;
  for (let i = 0; i < blurred.length; i++) {
    blurred[i] =
      w0 * centre[i] +
      w1 * (up1[i] + down1[i]) +
      w2 * (up2[i] + down2[i]) +
      w3 * (up3[i] + down3[i]) +
      w4 * (up4[i] + down4[i]) +
      w5 * (up5[i] + down5[i]);
  }
}

function sumOfSimilarities(local: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < local.length; at += 4) {
    const product = local[at] * local[at + 1];
    const squares = local[at] * local[at] + local[at + 1] * local[at + 1];
    const variances = local[at + 2] - squares;
    const covariance = local[at + 3] - product;
    sum += ((2 * product + C1) * (2 * covariance + C2)) / ((squares + C1) * (variances + C2));
  }
  return sum;
}

/** Box-averages and subsamples until the shorter side is near 256, with the boxes placed as in `ssim.m`. */
function subsample(plane: Plane): Plane {
  const factor = Math.round(Math.min(plane.width, plane.height) / 256);
  if (factor <= 1) return plane;
  const [width, height] = [Math.ceil(plane.width / factor), Math.ceil(plane.height / factor)];
  const before = (factor - 1) >> 1;
  const values = new Float32Array(width * height);
  for (let y = 0; y < height * factor; y++) {
    const from = mirror(y - before, plane.height) * plane.width;
    const to = Math.floor(y / factor) * width;
    for (let x = 0; x < width * factor; x++) {
      values[to + Math.floor(x / factor)] +=
        plane.values[from + mirror(x - before, plane.width)] / factor ** 2;
    }
  }
  return { width, height, values };
}
