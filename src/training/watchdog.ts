// Notices a run that has gone wrong, before it can overwrite a good checkpoint.
import { augmentAt } from "../recipe/augment-choice";
import type { Recipe } from "../recipe/schema";
import type { Checkpoint, RunState } from "./checkpoint";
import { DivergenceError } from "./run-types";

const COLLAPSE = { decibels: 4, validations: 4 };
/** Just after CutBlur is switched on, a network may pass its input through for hundreds of steps, and then recover. */
const LONGEST_DIP_STEPS = 1000;
/** No dip goes this low. A flat grey picture scores about 13 dB. */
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

/** Live PSNRs. Under `ruined` the weights are of no use. Under `doubtful` they may be dead, or in a dip. */
export type Levels = Record<"ruined" | "doubtful", number>;

/** Undefined while the run cannot have collapsed. */
export function collapseLevels({ recipe, step, curves, best }: RunState): Levels | undefined {
  const baseline = curves.live?.baseline.psnr;
  if (baseline === undefined || !best || !Number.isFinite(best.psnr)) return undefined;
  // These controls are there to show that they ruin a run.
  const controls = augmentAt(recipe, step)?.controls;
  if (controls?.manifoldMixup.enabled || controls?.shakeDrop.enabled) return undefined;
  const fallen = best.psnr - COLLAPSE.decibels;
  const ruined = Math.min(fallen, RUINED_DECIBELS);
  const tradesPsnrAway = recipe.loss.perceptual + recipe.loss.adversarial > 0;
  if (best.psnr <= baseline || tradesPsnrAway) return { ruined, doubtful: ruined };
  // A dead denoiser passes its input through, and so scores the baseline itself.
  return { ruined, doubtful: Math.max(ruined, Math.min(fallen, baseline + 0.1)) };
}

export function checkCollapse(state: RunState): void {
  const levels = collapseLevels(state);
  if (!levels) return;
  const { validation } = state.curves;
  for (const [level, patience] of [
    [levels.ruined, 0],
    [levels.doubtful, LONGEST_DIP_STEPS],
  ]) {
    const since = validation.slice(validation.findLastIndex(({ psnr }) => psnr >= level) + 1);
    if (since.length >= COLLAPSE.validations && state.step - since[0].step >= patience)
      throw divergence(`The run collapsed to ${since[0].psnr.toFixed(1)} dB`, since[0].step);
  }
}
