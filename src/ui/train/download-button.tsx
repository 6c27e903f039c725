import { useState } from "react";
import { keepModel } from "../../state/models";
import type { ListedRun } from "../../state/runs";
import { notify, showFailure } from "../../state/toasts";
import { saveRun } from "../../state/training";
import type { ModelKey } from "../../worker/model-source";
import { Button } from "../components/button";
import { DownloadDialog } from "../components/download-dialog";
import { Segmented } from "../components/toggles";
import { formatCount } from "../format";

export function DownloadButton({ listed: { id, run }, primary }: { listed: ListedRun; primary: boolean }) {
  const [phase, setPhase] = useState<"saving" | "open">();
  const [origin, setOrigin] = useState<"run" | "best">("run");
  const model: ModelKey = `${origin}/${id}`;
  async function open() {
    setPhase("saving");
    // If this save fails, the run says why, and its earlier checkpoint can still be had.
    await saveRun(id).catch(() => {});
    setPhase("open");
  }
  const keep = () => keepModel(model).then(() => notify("A copy is kept in Models."), showFailure);
  const options = [
    { value: "run" as const, label: "Last" },
    ...(run.best ? [{ value: "best" as const, label: `Best, at step ${formatCount(run.best.step)}` }] : []),
  ];
  const header = (
    <div className="row">
      <Segmented label="Checkpoint" options={options} value={origin} onChange={setOrigin} />
      <span className="push">
        <Button onPress={keep}>Keep a copy in Models</Button>
      </span>
    </div>
  );
  return (
    <>
      <Button variant={primary ? "primary" : "plain"} isPending={phase === "saving"} onPress={open}>
        Download…
      </Button>
      {phase === "open" && (
        <DownloadDialog model={model} header={header} onClose={() => setPhase(undefined)} />
      )}
    </>
  );
}
