// What the Train screen and a run's report both draw.
import { augmentMarks } from "../../recipe/augment-choice";
import type { Recipe } from "../../recipe/schema";
import { stagesOf } from "../../recipe/stages";
import { baselineOf } from "../../recipe/titles";
import { plannedSteps } from "../../state/run-status";
import type { ListedRun } from "../../state/runs";
import type { Curves, RunSummary } from "../../training/checkpoint";
import type { ChartSpec } from "../components/curve-options";

/** Fixed, so that the map fades as the model learns. */
export const RESIDUAL_SCALE = { map: "inferno", max: 32 } as const;

export const measures = {
  psnr: { title: "PSNR", label: "PSNR (dB)", digits: 2 },
  ssim: { title: "SSIM", label: "SSIM", digits: 4 },
  loss: { title: "Loss", label: "Training loss", digits: 4 },
};
export type Measure = keyof typeof measures;

const MAX_OTHER_RUNS = 3;
/** The axis grows with a long run, whose first minutes would otherwise be a sliver. */
const MIN_AXIS_STEPS = 1000;
const HEAD_START_DECIBELS = 3;

export function chartOf(
  { recipe, curves, step }: RunSummary,
  others: ListedRun[],
  measure: Measure,
): ChartSpec {
  const steps = Math.min(plannedSteps(recipe) ?? step, Math.max(MIN_AXIS_STEPS, 2 * step));
  const pointsOf = (of: Curves) =>
    measure === "loss"
      ? of.loss
      : worthShowing(of).map((point) => ({ step: point.step, value: point[measure] }));
  // Runs with the same baseline are scored on the same pictures in the same way.
  const grey = others
    .filter(({ run }) => curves.live && run.curves.live?.baseline.psnr === curves.live.baseline.psnr)
    .slice(0, MAX_OTHER_RUNS)
    .map(({ name, run }) => ({
      label: name,
      colour: "--line-strong",
      points: pointsOf(run.curves).filter((point) => point.step <= steps),
    }));
  const baseline = measure === "loss" ? undefined : curves.live?.baseline[measure];
  return {
    ...measures[measure],
    steps,
    logarithmic: measure === "loss",
    curves: [...grey, { label: "This run", colour: "--series-1", points: pointsOf(curves) }],
    baseline: baseline === undefined ? undefined : { label: baselineOf(recipe), value: baseline },
    marks: marksOf(recipe).filter((mark) => mark.step < steps),
  };
}

/** Once a run has beaten the baseline, its first scores, far below it, would only flatten the rest. */
function worthShowing({ validation, live }: Curves): Curves["validation"] {
  const firstAbove = (margin: number) =>
    validation.findIndex(({ psnr }) => live && psnr > live.baseline.psnr - margin);
  return firstAbove(0) < 0 ? validation : validation.slice(firstAbove(HEAD_START_DECIBELS));
}

function marksOf(recipe: Recipe) {
  const stages = stagesOf(recipe).map(({ start, title }) => ({ step: start, label: title }));
  const finish = recipe.finish ? [{ step: recipe.finish.from, label: "Finishing" }] : [];
  return [...augmentMarks(recipe), ...(stages.length > 1 ? stages : []), ...finish].sort(
    (a, b) => a.step - b.step,
  );
}
