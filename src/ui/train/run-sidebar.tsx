import { architectureOf } from "../../models/registry";
import { augmentTimeline, enabledAugments } from "../../recipe/augment-choice";
import { taskTitles } from "../../recipe/titles";
import { useDatasets } from "../../state/datasets";
import { hrefOf, navigate } from "../../state/route";
import { isDone, latestAugment, plannedSteps } from "../../state/run-status";
import { exportRun, type ListedRun, renameRun, runsWorker } from "../../state/runs";
import { saveFile } from "../../state/save-file";
import { showFailure } from "../../state/toasts";
import { fillForm, useTrainForm } from "../../state/train-form";
import { saveRun, switchAugment, useTraining } from "../../state/training";
import type { RunPictures } from "../../worker/training-api";
import { Button, TaskButton } from "../components/button";
import { Fold } from "../components/layout";
import { RenameButton } from "../components/rename-and-delete";
import { formatCount } from "../format";
import { AugmentControls } from "./augment-controls";
import type { CommandSettings } from "./cli-command";
import { NextSteps } from "./next-steps";
import { RecipeCommand } from "./recipe-command";
import { DeleteRunButton } from "./run-list";
import { StageList } from "./stage-list";

interface Props {
  listed: ListedRun;
  pictures: RunPictures & { loading: boolean };
}

export function RunSidebar({ listed, pictures }: Props) {
  const { id, name, datasetId, validationId, run } = listed;
  const { recipe } = run;
  const training = useTraining((state) => state.active?.id === id);
  const datasets = useDatasets((state) => state.datasets);
  const [own, other] = [datasetId, validationId].map((wanted) => datasets?.find(({ id }) => id === wanted));
  const dataset = own?.name ?? run.dataset;
  const command: CommandSettings = { recipe, dataset, validation: validationId === "none" ? "none" : other };
  const task = recipe.task === "sr" ? `×${recipe.scale}` : taskTitles[recipe.task].toLowerCase();
  return (
    <>
      <header className="run-heading">
        <a href={hrefOf("train")}>← New run, and all runs</a>
        <h1>{name}</h1>
        <p className="muted">
          {architectureOf(recipe.model).title} {task}, on {dataset}
          {recipe.fineTunes && `, from ${recipe.fineTunes}`}
        </p>
      </header>
      <StageList run={run} training={training} />
      {!isDone(run) && <LiveAugment listed={listed} />}
      {!training && <NextSteps listed={listed} />}
      <RunActions {...{ listed, pictures, training, command }} />
      <Fold title="Recipe and command">
        <RecipeCommand {...command} />
      </Fold>
    </>
  );
}

function LiveAugment({ listed: { id, run } }: { listed: ListedRun }) {
  const switched = useTraining((state) => (state.switched?.id === id ? state.switched.augment : undefined));
  const augment = switched ?? latestAugment(run.recipe);
  const [first] = augmentTimeline(run.recipe);
  const waits = !switched && run.step < first.step && enabledAugments(augment).length > 0;
  const start = plannedSteps(run.recipe) ? `at step ${formatCount(first.step)}` : "later in the run";
  return (
    <AugmentControls
      augment={augment}
      hint={
        waits ? `These begin ${start}, or when you switch one.` : "A switch takes effect at the next step."
      }
      onChange={(chosen) => switchAugment(id, chosen).catch(showFailure)}
    />
  );
}

function RunActions({
  listed,
  pictures,
  training,
  command,
}: Props & { training: boolean; command: CommandSettings }) {
  const { id, name, datasetId, validationId, run } = listed;
  const files = {
    Report: async () =>
      saveFile(`${name}.html`, await (await import("./report")).reportOf(listed, pictures, command)),
    Curves: async () => saveFile(`${name}.csv`, await runsWorker.curvesTable(listed)),
    "Whole run": () => saveRun(id).then(() => exportRun(id)),
  };
  function reuse() {
    fillForm({ ...run.recipe, augment: latestAugment(run.recipe), changes: [], finish: undefined });
    useTrainForm.setState({ datasetId, validationId });
    navigate("train");
  }
  return (
    <>
      <section className="run-section" aria-label="Save as a file">
        <h2>Save as a file</h2>
        <div className="row">
          {Object.entries(files).map(([label, save]) => (
            <TaskButton key={label} task={save} isDisabled={label === "Report" && pictures.loading}>
              {label}
            </TaskButton>
          ))}
        </div>
        <p className="hint">A whole run resumes in another browser, or on the command line.</p>
      </section>
      <div className="run-actions">
        <Button variant="quiet" onPress={reuse}>
          Reuse settings
        </Button>
        <RenameButton name={name} isDisabled={training} onRename={(to) => renameRun(id, to)} />
        <DeleteRunButton listed={listed} isDisabled={training} />
      </div>
    </>
  );
}
