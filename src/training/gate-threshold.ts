// How much adaptive inference may skip. The better a hard branch is, the more each skipped tile costs.
import type { Pair } from "../datasets/dataset";
import type { UpscaleOptions, Upscaler } from "../inference/upscaler";
import { evaluatePairs } from "../metrics/evaluate";
import type { Protocol } from "../metrics/protocol";
import type { Recipe } from "../recipe/schema";
import { calibrationPairs } from "./live-set";
import type { PictureSet } from "./run-items";

const ALLOWED_DECIBELS = 0.05;
const THRESHOLDS = [1.5, 1.25, 1, 0.8, 0.6, 0.45, 0.3, 0.15];
const SAMPLE = { pictures: 5, side: 720 };

/** The highest threshold that costs the validation pictures no more than is allowed. */
export async function chooseGateThreshold(
  upscaler: Upscaler,
  set: PictureSet,
  recipe: Recipe,
  protocol: Protocol,
): Promise<number> {
  const pairs: Pair[] = [];
  for await (const pair of calibrationPairs(set, recipe, SAMPLE)) pairs.push(pair);
  const psnrWith = async (options: UpscaleOptions) => {
    const { mean } = await evaluatePairs(pairs, (input, size) => upscaler.restore(input, size, options), {
      protocol,
      metrics: ["psnr"],
    });
    return mean.psnr as number;
  };
  const least = (await psnrWith({})) - ALLOWED_DECIBELS;
  for (const gateThreshold of THRESHOLDS) {
    if ((await psnrWith({ adaptive: true, gateThreshold })) >= least) return gateThreshold;
  }
  return 0;
}
