// Notices a run that has gone wrong, before it can overwrite a good checkpoint.
import { augmentAt } from "../recipe/augment-choice";
import type { Checkpoint, RunState } from "./checkpoint";
import { DivergenceError } from "./run-types";

const REMEDY = "The last good checkpoint is kept. Lower the rates and go on from there.";
/** A timed save can fall between a collapse and the validation that shows it. */
const COLLAPSE_REMEDY =
  "The best weights and the last checkpoint before this validation are kept. Lower the rates and go on, or fine-tune from the best weights.";

/** A run has collapsed when it once beat the baseline, and now lies this far below it. */
const COLLAPSE = { decibels: 3, validations: 4 };

export function checkLoss(loss: number, step: number): void {
  if (!Number.isFinite(loss)) throw new DivergenceError(`The loss became ${loss} at step ${step}. ${REMEDY}`);
}

export function checkFinite({ weights, step }: Pick<Checkpoint, "weights" | "step">): void {
  for (const [name, { values }] of weights) {
    if (values.every(Number.isFinite)) continue;
    throw new DivergenceError(`${name} is no longer finite at step ${step}. ${REMEDY}`);
  }
}

/** How many of the latest validations look like a collapse. While any does, timed saves wait. */
export function suspectValidations({ recipe, step, curves, best }: RunState): number {
  const baseline = curves.live?.baseline.psnr;
  if (baseline === undefined || !best || best.psnr <= baseline) return 0;
  // These lower PSNR on purpose, or are there to show that they do.
  const controls = augmentAt(recipe, step)?.controls;
  const { perceptual, adversarial } = recipe.loss;
  if (perceptual + adversarial > 0 || controls?.manifoldMixup.enabled || controls?.shakeDrop.enabled)
    return 0;
  const { validation } = curves;
  return validation.length - 1 - validation.findLastIndex(({ psnr }) => psnr > baseline - COLLAPSE.decibels);
}

export function checkCollapse(state: RunState): void {
  if (suspectValidations(state) < COLLAPSE.validations) return;
  const { step, psnr } = state.curves.validation[state.curves.validation.length - COLLAPSE.validations];
  throw new DivergenceError(`The run collapsed to ${psnr.toFixed(1)} dB at step ${step}. ${COLLAPSE_REMEDY}`);
}
