import { lazy } from "react";
import { useDatasetList } from "../../state/datasets";
import { useRoute } from "../../state/route";
import { useRunList } from "../../state/runs";
import { useTraining } from "../../state/training";
import { Welcome } from "./welcome";

// The first visit needs neither.
const NewRun = lazy(() => import("./new-run"));
const RunView = lazy(() => import("./run-view"));

export default function TrainScreen() {
  const [datasets, runs] = [useDatasetList(), useRunList()];
  const openId = useRoute((route) => route.detail);
  const startingSample = useTraining((state) => state.starting === "sample");
  if (!datasets || !runs) return null;

  const open = runs.find(({ id }) => id === openId);
  if (open) return <RunView key={open.id} listed={open} others={runs.filter((run) => run !== open)} />;
  if (startingSample || datasets.length + runs.length === 0) return <Welcome />;
  return <NewRun datasets={datasets} runs={runs} />;
}
