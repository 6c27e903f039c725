// What a run's summary says, for headlines, lists and the tab's title.

import type { Augment } from "../recipe/augment-schema";
import { MAX_STEPS, type Recipe } from "../recipe/schema";
import { lastStepOf } from "../recipe/stages";
import type { RunSummary } from "../training/checkpoint";
import type { ListedRun } from "./runs";

/** The final score if there is one, else the latest on the curve. */
export function scoreOf({ final, curves: { live, validation } }: RunSummary) {
  const scores = final?.last ?? validation.at(-1);
  const against = final ?? live;
  return (
    scores && against && { ...scores, gain: scores.psnr - against.baseline.psnr, protocol: against.protocol }
  );
}

/** Undefined for a run that was given hours, until its pace is known. */
export const plannedSteps = (recipe: Recipe): number | undefined =>
  lastStepOf(recipe) === MAX_STEPS ? undefined : lastStepOf(recipe);

/** A run that was paused in its final scoring still has that to do. */
export const isDone = ({ recipe, step, curves, final }: RunSummary): boolean =>
  step >= lastStepOf(recipe) && (final !== undefined || curves.live === undefined);

/** Of a run that this tab is not training. */
export function restingState({ run, hasWriter, isUnsaved }: ListedRun): string {
  if (isUnsaved) return "Stopped";
  return isDone(run) ? "Finished" : hasWriter ? "Training in another tab" : "Paused";
}

/** As last chosen, though its delay may not be over. */
export const latestAugment = ({ augment, changes }: Recipe): Augment => changes.at(-1)?.augment ?? augment;
