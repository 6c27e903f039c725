import { MAPPING_TITLE, stagesOf } from "../../recipe/stages";
import { plannedSteps } from "../../state/run-status";
import { useTraining } from "../../state/training";
import type { RunSummary } from "../../training/checkpoint";
import { formatPercent } from "../format";

/** Where a run of several stages has got to. */
export function StageList({ run: { recipe, step }, training }: { run: RunSummary; training: boolean }) {
  const mapping = useTraining(({ active }) =>
    training && active?.busy?.activity === MAPPING_TITLE ? active.busy : undefined,
  );
  const stages = stagesOf(recipe).flatMap(({ title, start, end, guide }) => {
    const stage = { title, share: Math.min(1, Math.max(0, (step - start) / (end - start))) };
    const mapped = mapping ? mapping.done / mapping.total : Number(step > start);
    return guide === "uncertainty" ? [{ title: MAPPING_TITLE, share: mapped }, stage] : stage;
  });
  if (stages.length < 2 || plannedSteps(recipe) === undefined) return null;
  const current = stages.find(({ share }) => share < 1);
  return (
    <ol className="stage-list" aria-label="Stages">
      {stages.map((stage) => (
        <li key={stage.title} aria-current={stage === current ? "step" : undefined}>
          {stage.title}
          <span>{stage.share === 1 ? "done" : stage === current && formatPercent(stage.share)}</span>
        </li>
      ))}
    </ol>
  );
}
