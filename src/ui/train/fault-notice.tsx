import type { ListedRun } from "../../state/runs";
import { showFailure } from "../../state/toasts";
import { rescueRun, resumeRun, useTraining } from "../../state/training";
import { Button } from "../components/button";
import { Notice } from "../components/notice";

/** Why the run stopped by itself, with the remedy where there is one. */
export function FaultNotice({ listed: { id } }: { listed: ListedRun }) {
  const fault = useTraining((state) => (state.fault?.id === id ? state.fault : undefined));
  if (!fault) return null;
  const remedies = {
    DivergenceError: (
      <Button onPress={() => resumeRun({ id, lowerRates: true })}>Go on at a lower rate</Button>
    ),
    StorageFullError: (
      <>
        <Button onPress={() => rescueRun(id, "weights").catch(showFailure)}>
          Download the unsaved weights
        </Button>
        <Button onPress={() => rescueRun(id, "run").catch(showFailure)}>Download the unsaved run</Button>
      </>
    ),
  }[fault.name];
  return (
    <Notice tone="error" actions={remedies}>
      {fault.message}
    </Notice>
  );
}
