import { lazy } from "react";
import { useDatasetList } from "../../state/datasets";
import { useDeliveries } from "../../state/inbox";
import { navigate, useRoute } from "../../state/route";
import { importRun, useRunList } from "../../state/runs";
import { notify, showFailure } from "../../state/toasts";
import { readRecipeFile } from "../../state/train-form";
import { useTraining } from "../../state/training";
import type { PickedFile } from "../../worker/task";
import { Welcome } from "./welcome";

// The first visit needs neither.
const NewRun = lazy(() => import("./new-run"));
const RunView = lazy(() => import("./run-view"));

async function receive(files: PickedFile[]): Promise<void> {
  for (const { file } of files) {
    if (!/\.json$/i.test(file.name)) await importRun(file);
    else {
      await readRecipeFile(file);
      navigate("train");
      notify(`The settings are now those of ${file.name}.`);
    }
  }
}

const receiveOrReport = (files: PickedFile[]) => void receive(files).catch(showFailure);

export default function TrainScreen() {
  useDeliveries("train", receiveOrReport);
  const [datasets, runs] = [useDatasetList(), useRunList()];
  const openId = useRoute((route) => route.detail);
  const startingSample = useTraining((state) => state.starting === "sample");
  if (!datasets || !runs) return null;

  const open = runs.find(({ id }) => id === openId);
  if (open) return <RunView key={open.id} listed={open} others={runs.filter((run) => run !== open)} />;
  if (startingSample || datasets.length + runs.length === 0) return <Welcome />;
  return <NewRun datasets={datasets} runs={runs} />;
}
