import { interpret } from "../models/graph";
import { buildNetwork } from "../models/registry";
import { changeRecipe, specOf } from "../recipe/parse";
import type { Recipe } from "../recipe/schema";
import type { Stage } from "../recipe/stages";

export interface Rates {
  adamRate: number;
  muonRate: number;
}

/** The convolutions of `compact-s`, and a run length, for which the rates below were measured. */
const REFERENCE = { depth: 10, steps: 2000 };

/** The recipe's rates at their peak. Those that it leaves unset fall with depth, run length and fine-tuning. */
export function peakRates(recipe: Recipe): Rates {
  const { image } = buildNetwork(specOf(recipe)).outputs;
  const depths = interpret<number>(
    [image],
    (node, inputs) => Math.max(0, ...inputs) + (node.op === "conv" ? 1 : 0),
  );
  const deeper = Math.max(1, (depths.get(image) ?? 0) / REFERENCE.depth);
  const longer = Math.max(1, recipe.steps / REFERENCE.steps);
  const caution = deeper ** -0.75 * longer ** -0.3 * (recipe.fineTunes === undefined ? 1 : 0.2);
  const { kind, adamRate, muonRate } = recipe.optimizer;
  return {
    adamRate: adamRate ?? caution * (kind === "muon" ? 0.005 : 0.002),
    muonRate: muonRate ?? caution * 0.015,
  };
}

export function withRatesTimes(recipe: Recipe, factor: number): Recipe {
  const { muonRate, adamRate } = peakRates(recipe);
  return changeRecipe(recipe, { optimizer: { muonRate: factor * muonRate, adamRate: factor * adamRate } });
}

/** For fine-tuning at another scale: at its gentle rates, the fresh last layers would take long to catch up. */
export function withFullRates(recipe: Recipe): Recipe {
  return { ...recipe, optimizer: { ...recipe.optimizer, ...peakRates({ ...recipe, fineTunes: undefined }) } };
}

/** The share of the peak rates for the update numbered `step`. */
export function rateShare({ optimizer, finish }: Recipe, { start, end }: Stage, step: number): number {
  const warming = Math.min(1, (step - start + 1) / Math.max(1, optimizer.warmup));
  const progress = (step - start) / (end - start);
  const scheduled =
    optimizer.schedule === "decay"
      ? Math.min(1, 2 * (1 - progress))
      : 0.5 ** optimizer.halveAt.filter((share) => progress >= share).length;
  const finishing = finish && step >= finish.from ? (finish.to - step) / (finish.to - finish.from) : 1;
  return warming * scheduled * finishing;
}
