import { useMemo, useState } from "react";
import { augmentMarks } from "../../recipe/augment-choice";
import type { Recipe } from "../../recipe/schema";
import { stagesOf } from "../../recipe/stages";
import { plannedSteps } from "../../state/run-status";
import type { ListedRun } from "../../state/runs";
import type { Curves, RunSummary } from "../../training/checkpoint";
import { CurveChart } from "../components/curve-chart";
import type { ChartSpec } from "../components/curve-options";
import { Panel } from "../components/layout";
import { Segmented } from "../components/toggles";
import { ScoreHeadline } from "./score-headline";

export const measures = {
  psnr: { title: "PSNR", label: "PSNR (dB)", digits: 2 },
  ssim: { title: "SSIM", label: "SSIM", digits: 4 },
  loss: { title: "Loss", label: "Training loss", digits: 4 },
};
export type Measure = keyof typeof measures;
const options = Object.entries(measures).map(([value, { title }]) => ({
  value: value as Measure,
  label: title,
}));

const MAX_OTHER_RUNS = 3;
/** The axis grows with a long run, whose first minutes would otherwise be a sliver. */
const MIN_AXIS_STEPS = 1000;
const HEAD_START_DECIBELS = 3;

export function RunChart({ summary, others }: { summary: RunSummary; others: ListedRun[] }) {
  const [chosen, setChosen] = useState<Measure>();
  const { curves, step } = summary;
  // A run without validation pictures has only its loss to show.
  const measure = chosen ?? (curves.live || step < 100 ? "psnr" : "loss");
  const spec = useMemo(() => chartOf(summary, others, measure), [summary, others, measure]);
  return (
    <Panel className="run-chart">
      <header>
        <ScoreHeadline summary={summary} />
        <Segmented label="Curve" options={options} value={measure} onChange={setChosen} />
      </header>
      <CurveChart {...spec} />
    </Panel>
  );
}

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
    baseline:
      baseline === undefined ? undefined : { label: recipe.scale > 1 ? "Bicubic" : "Input", value: baseline },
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
