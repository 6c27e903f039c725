// What a run is validated on while it trains. It follows from the recipe alone, not from the clock, so that
// the arms of a study, and a run resumed on another device, are all scored on the same pixels.
import type { Pair } from "../datasets/dataset";
import { crop } from "../image/geometry";
import type { Box, Picture } from "../image/picture";
import type { Recipe } from "../recipe/schema";
import { loadPairs, type PictureSet, pixelsOf } from "./run-items";

/** Points come often while the curve is steep, and from step 20,000 as often as in the CutBlur code. */
const INTERVALS = [
  { until: 50, every: 10 },
  { until: 500, every: 25 },
  { until: 1000, every: 50 },
  { until: 2500, every: 100 },
  { until: 10_000, every: 250 },
  { until: 20_000, every: 500 },
];
const intervalAt = (step: number) => INTERVALS.find(({ until }) => step <= until)?.every ?? 1000;

export const isValidationStep = (step: number): boolean => step % intervalAt(step) === 0;

/** The share of a run's time that validation may take. */
export const VALIDATION_SHARE = 0.1;
/** A training step costs about three forward passes. */
const STEP_COST = 3;
/** The live set stays in memory. */
const MAX_WHOLE_PIXELS = 20e6;
const MAX_CROPS = 12;

/** The side of a crop in HR pixels. It divides by every scale. */
export const cropSideAt = (scale: number): number => (scale <= 2 ? 120 : 168);

export async function loadLiveSet(
  set: PictureSet,
  recipe: Recipe,
): Promise<{ pairs: Pair[]; cropped: boolean }> {
  const { batch, patch, scale, steps } = recipe;
  // Half of the share, because scoring has costs of its own and early points come faster.
  const budget = (VALIDATION_SHARE / 2) * intervalAt(steps / 2) * STEP_COST * batch * (patch * scale) ** 2;
  const pixels = pixelsOf(set);
  const side = cropSideAt(scale);
  const count = Math.min(MAX_CROPS, Math.max(3, Math.floor(budget / side ** 2)));
  const cropped = pixels > Math.min(MAX_WHOLE_PIXELS, Math.max(budget, count * side ** 2));
  const pairs: Pair[] = [];
  for await (const pair of loadPairs(cropped ? spreadOver(set, count) : set, recipe)) {
    pairs.push(cropped ? detailedCrop(pair, side) : pair);
  }
  return { pairs, cropped };
}

const CALIBRATION = { pictures: 8, side: 240 };

/** The middles of a few pictures, to calibrate a model on. */
export async function* calibrationPairs(
  set: PictureSet,
  recipe: Recipe,
  { pictures, side } = CALIBRATION,
): AsyncGenerator<Pair> {
  for await (const pair of loadPairs(spreadOver(set, pictures), recipe)) {
    yield cropPair(pair, side);
  }
}

/** At most `count` of the pictures, evenly spaced. */
export function spreadOver({ data, items }: PictureSet, count: number): PictureSet {
  const length = Math.min(count, items.length);
  return {
    data,
    items: Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]),
  };
}

/** The busiest of nine crops: a patch of sky says nothing about a network, and may score infinity. */
export function detailedCrop(pair: Pair, side: number): Pair {
  const shares = [0.5, 0.2, 0.8];
  const crops = shares.flatMap((down) => shares.map((across) => cropPair(pair, side, across, down)));
  const details = crops.map(({ target }) => detailOf(target));
  return crops[details.indexOf(Math.max(...details))];
}

/** A crop of at most `side` HR pixels, placed by shares of the room that it leaves. */
export function cropPair({ name, input, target }: Pair, side: number, across = 0.5, down = 0.5): Pair {
  const factor = target.width / input.width;
  const [width, height] = [input.width, input.height].map((length) => Math.min(length, side / factor));
  const [left, top] = [across * (input.width - width), down * (input.height - height)].map(Math.floor);
  const times = (by: number): Box => ({
    left: left * by,
    top: top * by,
    width: width * by,
    height: height * by,
  });
  return { name, input: crop(input, times(1)), target: crop(target, times(factor)) };
}

function detailOf({ rgb }: Picture): number {
  let sum = 0;
  for (let i = 3; i < rgb.length; i++) sum += Math.abs(rgb[i] - rgb[i - 3]);
  return sum;
}
