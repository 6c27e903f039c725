// Whether an LR picture belongs to an HR picture: by size, and by comparing their middles.

import { crop, orient } from "../image/geometry";
import { luma } from "../image/luma";
import { type Picture, type Plane, type Size, whiteOf } from "../image/picture";
import { resizeBicubic } from "../image/resize";
import { headroomOf } from "./likeness";

/** How many pixels an HR side may have over scale × LR. Benchmark sets have up to 3. */
const SLACK = 7;
const WINDOW = 48;
const MAX_SHIFT = 3;
/** The EXIF orientations of a half turn and the two quarter turns. */
const TURNS = [3, 6, 8];

export const ROTATED = "one looks rotated, perhaps by an EXIF tag that the other lacks. Save both upright.";

const UNLIKE = "It does not look like its HR picture. Check that the names match.";
const FAR_OFF = `It looks misaligned with its HR picture, by ${MAX_SHIFT} of its own pixels or more. Align the two.`;

/** Whether two pictures that have nothing to do with each other would raise this doubt. */
export const mayBeUnrelated = (doubt?: string): boolean => doubt === UNLIKE || doubt === FAR_OFF;

/** The whole number of times that `lr` fits into `hr`, if it fits but for a few pixels. */
export function ratioOf(hr: Size, lr: Size): number | undefined {
  const ratio = Math.min(Math.floor(hr.width / lr.width), Math.floor(hr.height / lr.height));
  const spare = Math.max(hr.width - ratio * lr.width, hr.height - ratio * lr.height);
  return ratio >= 1 && spare <= SLACK ? ratio : undefined;
}

/** Beside an 8-bit file, a camera's 12 bits in a 16-bit one are 16 times as dark, and 14 bits 4 times. */
export function doubtAboutDepth(hr: Picture, lr: Picture): string | undefined {
  if (whiteOf(hr.rgb) === whiteOf(lr.rgb)) return undefined;
  const [deep, shallow] = whiteOf(hr.rgb) === 255 ? [lr, hr] : [hr, lr];
  if (headroomOf(deep) === 1 || meanLevel(shallow) <= 3 * meanLevel(deep) + 1) return undefined;
  const [dark, bright] = deep === hr ? ["HR", "LR"] : ["LR", "HR"];
  return (
    `The ${dark} file fills only part of its 16 bits, so it is far darker than the 8-bit ${bright} file. ` +
    "Unless the model is to learn that too, stretch it to the full range."
  );
}

/** In 0..255. */
function meanLevel({ rgb }: Picture): number {
  let sum = 0;
  for (let at = 0; at < rgb.length; at++) sum += rgb[at];
  return (255 * sum) / whiteOf(rgb) / rgb.length;
}

/** What looks wrong with a pair whose sizes fit, if anything. */
export function doubtAbout(hr: Picture, lr: Picture, ratio: number): string | undefined {
  const size = { width: Math.min(WINDOW, lr.width), height: Math.min(WINDOW, lr.height) };
  if (Math.min(size.width, size.height) < 8 * MAX_SHIFT) return undefined;
  const left = (lr.width - size.width) >> 1;
  const top = (lr.height - size.height) >> 1;
  const hrBox = {
    left: left * ratio,
    top: top * ratio,
    width: size.width * ratio,
    height: size.height * ratio,
  };
  const expected = luma(resizeBicubic(crop(hr, hrBox), size));
  const middle = crop(lr, { left, top, ...size });
  const actual = luma(middle);

  const inPlace = compare(expected, actual, 0, 0);
  if (inPlace.deviation < 4) return undefined; // Too plain to tell.
  const best = bestShift(expected, actual);
  const fitsTurned = (orientation: number) => {
    const turned = luma(orient(middle, orientation));
    return turned.width === size.width && bestShift(expected, turned).correlation > 0.95;
  };
  if (best.correlation < 0.9 && TURNS.some(fitsTurned))
    return `It fits its HR picture only when turned, so ${ROTATED}`;
  if (best.correlation < 0.3) return UNLIKE;
  const atLimit = Math.max(Math.abs(best.across), Math.abs(best.down)) === MAX_SHIFT;
  if (atLimit && best.correlation > inPlace.correlation + 0.05) return FAR_OFF;
  if (1 - best.correlation < 0.6 * (1 - inPlace.correlation) - 0.002) {
    return `It looks misaligned with its HR picture, by ${best.across} across and ${best.down} down in its own pixels. Align the two.`;
  }
  if (ratio === 1 && inPlace.correlation > 0.8 && edgeGain(expected, actual) > 1.1 * inPlace.gain) {
    return "It is sharper than its HR picture, so the two look swapped. Check which is which.";
  }
}

function bestShift(a: Plane, b: Plane) {
  let best = { ...compare(a, b, 0, 0), across: 0, down: 0 };
  for (let down = -MAX_SHIFT; down <= MAX_SHIFT; down++) {
    for (let across = -MAX_SHIFT; across <= MAX_SHIFT; across++) {
      const shifted = compare(a, b, across, down);
      if (shifted.correlation > best.correlation) best = { ...shifted, across, down };
    }
  }
  return best;
}

/** `gain` is the slope of b against a. */
function compare(a: Plane, b: Plane, across: number, down: number) {
  let [count, sumA, sumB, sumAA, sumBB, sumAB] = [0, 0, 0, 0, 0, 0];
  for (let y = MAX_SHIFT; y < a.height - MAX_SHIFT; y++) {
    for (let x = MAX_SHIFT; x < a.width - MAX_SHIFT; x++) {
      const valueA = a.values[y * a.width + x];
      const valueB = b.values[(y + down) * a.width + x + across];
      count++;
      sumA += valueA;
      sumB += valueB;
      sumAA += valueA * valueA;
      sumBB += valueB * valueB;
      sumAB += valueA * valueB;
    }
  }
  const spreadA = sumAA - (sumA * sumA) / count;
  const spreadB = sumBB - (sumB * sumB) / count;
  const shared = sumAB - (sumA * sumB) / count;
  return {
    correlation: shared / Math.sqrt(spreadA * spreadB) || 0,
    gain: shared / spreadA,
    deviation: Math.sqrt(Math.max(0, spreadA) / count),
  };
}

/** How much stronger a's fine detail is in b. Blur in b lowers it, blur in a raises it, and noise in b does neither. */
function edgeGain(a: Plane, b: Plane): number {
  // Over two pixels: in a blurred picture, finer detail is mostly rounding.
  const detail = ({ values, width }: Plane, at: number) =>
    4 * values[at] - values[at - 2] - values[at + 2] - values[at - 2 * width] - values[at + 2 * width];
  let shared = 0;
  let own = 0;
  for (let y = 2; y < a.height - 2; y++) {
    for (let at = y * a.width + 2; at < (y + 1) * a.width - 2; at++) {
      shared += detail(a, at) * detail(b, at);
      own += detail(a, at) ** 2;
    }
  }
  return shared / own;
}
