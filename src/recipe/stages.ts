import { hasBranches } from "./parse";
import type { Recipe } from "./schema";

/** A stretch of a run with one scale, one loss, its own schedule of rates and a fresh optimiser. */
export interface Stage {
  title: string;
  /** It makes the updates numbered start … end − 1. */
  start: number;
  end: number;
  scale: number;
  /** Leaves out the perceptual and GAN losses. */
  pixelOnly: boolean;
  dropout: boolean;
  /** Where the maps that weigh the two branches' losses come from. */
  guide?: "harris" | "uncertainty";
}

/** The stages as planned. An early finish cuts them short: see `lastStepOf`. */
export function stagesOf(recipe: Recipe): Stage[] {
  const { steps, scale, loss, eudc } = recipe;
  const branches = hasBranches(recipe);
  const pretrainEnd = Math.floor(recipe.pretrainShare * steps);
  const firstEnd = branches ? pretrainEnd + Math.ceil(eudc.baseShare * (steps - pretrainEnd)) : steps;
  const pixelOnlyShare = loss.perceptual + loss.adversarial > 0 ? loss.pixelOnlyShare : 0;
  const pixelOnlyEnd = pretrainEnd + Math.floor(pixelOnlyShare * (firstEnd - pretrainEnd));

  const first = {
    scale,
    pixelOnly: false,
    dropout: branches,
    guide: branches ? ("harris" as const) : undefined,
  };
  const stages: Stage[] = [
    { ...first, title: "Pretraining at ×2", start: 0, end: pretrainEnd, scale: 2, pixelOnly: true },
    { ...first, title: "Warm-up on L1", start: pretrainEnd, end: pixelOnlyEnd, pixelOnly: true },
    { ...first, title: branches ? "Stage 1: IG-DC" : "Training", start: pixelOnlyEnd, end: firstEnd },
    { ...first, title: "Stage 3: EU-DC", start: firstEnd, end: steps, dropout: false, guide: eudc.maps },
  ];
  return stages.filter(({ start, end }) => start < end);
}

export const lastStepOf = (recipe: Recipe): number =>
  Math.min(recipe.steps, recipe.finish?.to ?? recipe.steps);

/** What EU-DC does between its two stages of training. */
export const MAPPING_TITLE = "Stage 2: uncertainty maps";
