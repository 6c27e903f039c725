import "./train.css";
import { useEffect, useMemo, useState } from "react";
import type { AugmentName } from "../../recipe/augment-choice";
import { useMissingAddOns } from "../../state/add-ons";
import type { ListedDataset } from "../../state/datasets";
import { type ListedRun, runsWorker } from "../../state/runs";
import { showFailure } from "../../state/toasts";
import { chooseDataset, conflictIn, editRecipe, useTrainForm } from "../../state/train-form";
import { startRun, trainingWorker, useTraining } from "../../state/training";
import { useQuery } from "../../state/use-query";
import type { PlanCheck, RunPlan } from "../../worker/runs-api";
import { AddOnPrompt } from "../components/add-on-prompt";
import { Button } from "../components/button";
import { Facts, Fold, Panel, Workspace } from "../components/layout";
import { Notice } from "../components/notice";
import { ProblemList } from "../components/problem-list";
import { Explanation } from "../components/term";
import { countOf, formatBytes, formatCompact, formatCount, formatDuration } from "../format";
import { AdvancedSettings } from "./advanced-settings";
import { AugmentControls } from "./augment-controls";
import { DataPreview } from "./data-preview";
import { RecipeCommand } from "./recipe-command";
import { RunForm } from "./run-form";
import { ResumeOffer, RunList } from "./run-list";

const TYPING_MILLISECONDS = 200;

export default function NewRun({ datasets, runs }: { datasets: ListedDataset[]; runs: ListedRun[] }) {
  const { recipe, preset, modelKey, datasetId, validationId } = useTrainForm();
  const [previewed, setPreviewed] = useState<AugmentName>();
  const dataset = datasets.find(({ id }) => id === datasetId);
  const validation = validationId === "none" ? validationId : datasets.find(({ id }) => id === validationId);
  useEffect(() => {
    if (!dataset && datasets.length > 0) chooseDataset(datasets[0]);
  }, [dataset, datasets]);

  const conflict = useMemo(() => conflictIn(recipe), [recipe]);
  const plan =
    dataset && !conflict
      ? { recipe, modelKey, datasetId: dataset.id, validationId: validation && validationId }
      : undefined;
  const check = useQuery(plan, runsWorker.check, TYPING_MILLISECONDS);
  const problem = dataset ? (conflict ?? check.error) : "Drop a folder or a zip of pictures to train on.";
  const usable = problem ? undefined : plan;
  const skipped = check.value?.skipped ?? [];

  const sidebar = (
    <>
      <RunForm datasets={datasets} />
      <AugmentControls
        augment={recipe.augment}
        onChange={(augment) => editRecipe({ augment })}
        onFocus={setPreviewed}
      />
      <AdvancedSettings recipe={recipe} />
    </>
  );
  return (
    <Workspace label="Settings of a new run" sidebar={sidebar}>
      <ResumeOffer runs={runs} />
      <StartBar plan={usable} check={check.value} />
      {problem && <Notice tone="warning">{problem}</Notice>}
      {check.value?.warning && <Notice tone="warning">{check.value.warning}</Notice>}
      <AddOnPrompt needed={check.value?.addOns ?? []} purpose="This recipe" />
      {skipped.length > 0 && (
        <Notice tone="warning">
          <Fold title={`${countOf(skipped.length, "picture")} will be left out`}>
            <ProblemList problems={skipped} />
          </Fold>
        </Notice>
      )}
      {usable && <DataPreview plan={usable} augmentation={previewed} onAugmentation={setPreviewed} />}
      <RunList runs={runs} />
      {dataset && !conflict && (
        <Panel title="The same run in a terminal">
          <RecipeCommand {...{ recipe, preset, validation }} dataset={dataset.name} />
        </Panel>
      )}
    </Workspace>
  );
}

function StartBar({ plan, check }: { plan?: RunPlan; check?: PlanCheck }) {
  const starting = useTraining((state) => state.starting !== undefined);
  const training = useTraining((state) => state.active !== undefined);
  const missing = useMissingAddOns(check?.addOns ?? []);
  // A device that is busy with a run would be timed at half its pace.
  const estimate = useQuery(
    plan && check && !training ? { recipe: plan.recipe, pixels: check.pixels } : undefined,
    trainingWorker.estimate,
    TYPING_MILLISECONDS,
  );
  const shown = (text?: string) => text ?? (estimate.loading ? "…" : "–");
  const { value } = estimate;
  const timeLabel = (
    <Explanation
      title="Expected time"
      text={
        estimate.error ??
        "Scaled from the pace of a small network on this device, so expect it within a factor of two. The run itself shows the real time left."
      }
    >
      Expected time
    </Explanation>
  );
  const facts = [
    { name: "Training pictures", value: check ? formatCount(check.counts.train) : "–" },
    { name: "Validation pictures", value: check ? formatCount(check.counts.validation) : "–" },
    { name: "Parameters", value: shown(value && formatCompact(value.parameters)) },
    { name: "Memory", value: shown(value && formatBytes(value.bytes)) },
    { name: "Expected time", label: timeLabel, value: shown(value && formatDuration(value.seconds)) },
  ];
  return (
    <Panel className="run-bar">
      <h1>New run</h1>
      <Facts facts={facts} />
      <Button
        variant="primary"
        large
        isDisabled={!plan || !check || missing?.length !== 0 || starting}
        onPress={() => plan && startRun(plan).catch(showFailure)}
      >
        {training ? "Pause the other and start" : "Start training"}
      </Button>
    </Panel>
  );
}
