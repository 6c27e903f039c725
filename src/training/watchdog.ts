// Notices a run that has gone wrong, before it can overwrite a good checkpoint.
import { augmentAt } from "../recipe/augment-choice";
import type { Checkpoint, RunState } from "./checkpoint";
import { DivergenceError } from "./run-types";

const REMEDY = "The last good checkpoint is kept. Lower the rates and go on from there.";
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

/** The live PSNR at or under which this run has collapsed. Undefined while it cannot have. */
export function collapseLevel({ recipe, step, curves, best }: RunState): number | undefined {
  const baseline = curves.live?.baseline.psnr;
  if (baseline === undefined || !best || best.psnr <= baseline) return undefined;
  // These lower PSNR on purpose, or are there to show that they do.
  const controls = augmentAt(recipe, step)?.controls;
  const { perceptual, adversarial } = recipe.loss;
  if (perceptual + adversarial > 0 || controls?.manifoldMixup.enabled || controls?.shakeDrop.enabled)
    return undefined;
  return baseline - COLLAPSE.decibels;
}

export function checkCollapse(state: RunState): void {
  const level = collapseLevel(state);
  const latest = state.curves.validation.slice(-COLLAPSE.validations);
  if (level === undefined || latest.length < COLLAPSE.validations || latest.some(({ psnr }) => psnr > level))
    return;
  const [{ step, psnr }] = latest;
  throw new DivergenceError(`The run collapsed to ${psnr.toFixed(1)} dB at step ${step}. ${REMEDY}`);
}
