import type { RunEvent } from "../training/run-types";
import { showCount, showProgress } from "./progress";
import { clock } from "./text";

/** A listener that shows a run's progress. */
export function runProgress(onSaved: () => void): (event: RunEvent) => void {
  let score = "";
  return (event) => {
    if (event.kind === "saved") onSaved();
    if (event.kind === "busy") showCount(event.activity, event.done, event.total);
    if (event.kind === "summary") {
      const point = event.summary.curves.validation.at(-1);
      score = point ? `  ${point.psnr.toFixed(2)} dB` : "";
    }
    if (event.kind === "progress" && event.stepsPerSecond > 0) {
      const { stage, step, steps, stepsPerSecond, secondsLeft } = event;
      const pace = `${stepsPerSecond.toFixed(stepsPerSecond < 1 ? 2 : 1)}/s  ${clock(secondsLeft)} left`;
      showProgress(stage, step / steps, `step ${step}/${steps}  ${pace}${score}`);
    }
  };
}
