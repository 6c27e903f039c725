// Notices a run that has gone wrong, before it can overwrite a good checkpoint.
import { augmentAt } from "../recipe/augment-choice";
import type { Recipe } from "../recipe/schema";
import type { Checkpoint, RunState } from "./checkpoint";
import { DivergenceError } from "./run-types";

/** A collapsed run lies this far below its best, and has lost all its gain over the baseline. */
const COLLAPSE = { decibels: 4, validations: 4 };
/** Stands in for the baseline where a run has no gain to lose. A flat grey picture scores about 13 dB. */
const RUINED_DECIBELS = 15;
/** Between pictures in 0..1 no term of the loss comes near this. A run may recover from a short spike. */
const EXPLOSION = { lossPerWeight: 100, steps: 100 };

export const divergence = (what: string, step: number): DivergenceError =>
  new DivergenceError(`${what} at step ${step}. The last good checkpoint is kept.`);

/** Follows the loss of each step in turn. */
export class LossWatch {
  private readonly bound: number;
  private explodedAt?: number;

  constructor({ pixel, perceptual, adversarial, easy, hard }: Recipe["loss"]) {
    this.bound = EXPLOSION.lossPerWeight * (1 + pixel + perceptual + adversarial + easy + hard);
  }

  get hasExploded(): boolean {
    return this.explodedAt !== undefined;
  }

  check(loss: number, step: number): void {
    if (!Number.isFinite(loss)) throw divergence(`The loss became ${loss}`, step);
    this.explodedAt = loss > this.bound ? (this.explodedAt ?? step) : undefined;
    if (this.explodedAt !== undefined && step - this.explodedAt >= EXPLOSION.steps)
      throw divergence("The loss exploded", this.explodedAt);
  }
}

export function checkFinite({ weights, step }: Pick<Checkpoint, "weights" | "step">): void {
  for (const [name, { values }] of weights) {
    if (!values.every(Number.isFinite)) throw divergence(`${name} is no longer finite`, step);
  }
}

/** The live PSNR under which this run has collapsed. Undefined while it cannot have. */
export function collapseLevel({ recipe, step, curves, best }: RunState): number | undefined {
  const baseline = curves.live?.baseline.psnr;
  if (baseline === undefined || !best || !Number.isFinite(best.psnr)) return undefined;
  // These controls are there to show that they ruin a run.
  const controls = augmentAt(recipe, step)?.controls;
  if (controls?.manifoldMixup.enabled || controls?.shakeDrop.enabled) return undefined;
  const tradesPsnrAway = recipe.loss.perceptual + recipe.loss.adversarial > 0;
  // A dead denoiser passes its input through, and so scores the baseline itself.
  const noGain = best.psnr > baseline && !tradesPsnrAway ? baseline + 0.1 : RUINED_DECIBELS;
  return Math.min(best.psnr - COLLAPSE.decibels, noGain);
}

export function checkCollapse(state: RunState): void {
  const level = collapseLevel(state);
  const latest = state.curves.validation.slice(-COLLAPSE.validations);
  if (level === undefined || latest.length < COLLAPSE.validations || latest.some(({ psnr }) => psnr >= level))
    return;
  const [{ step, psnr }] = latest;
  throw divergence(`The run collapsed to ${psnr.toFixed(1)} dB`, step);
}
