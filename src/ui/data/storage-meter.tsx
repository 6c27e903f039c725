import { useEffect } from "react";
import { useDatasets } from "../../state/datasets";
import { askToPersist, measureStorage, useStorageUse } from "../../state/storage-use";
import { notify, showFailure } from "../../state/toasts";
import { Button } from "../components/button";
import { formatBytes } from "../format";

async function ask() {
  if (await askToPersist()) return;
  notify("The browser declined. It usually agrees once the studio is installed or bookmarked.", "warning");
}

export function StorageMeter() {
  const { usage, quota, persistent } = useStorageUse();
  const datasets = useDatasets((state) => state.datasets);
  useEffect(() => {
    if (datasets) measureStorage().catch(showFailure);
  }, [datasets]);

  if (usage === undefined || quota === undefined) return null;
  return (
    <div className="storage-meter">
      <h2>Storage</h2>
      <span>
        {formatBytes(usage)} used <span className="muted">of {formatBytes(quota)}</span>
      </span>
      <span className="hint">
        {persistent
          ? "The browser keeps it until you delete it."
          : "A full disk may make the browser clear it."}
      </span>
      {!persistent && <Button onPress={() => ask().catch(showFailure)}>Ask the browser to keep it</Button>}
    </div>
  );
}
