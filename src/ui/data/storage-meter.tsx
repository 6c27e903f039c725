import { useEffect } from "react";
import { removeAddOn, useAddOns } from "../../state/add-ons";
import { useDatasets } from "../../state/datasets";
import { askToPersist, measureStorage, useStorageUse } from "../../state/storage-use";
import { notify, showFailure } from "../../state/toasts";
import type { ListedAddOn } from "../../worker/add-ons-api";
import { Button } from "../components/button";
import { DeleteButton } from "../components/rename-and-delete";
import { formatBytes } from "../format";

async function ask() {
  if (await askToPersist()) return;
  notify("The browser declined. It usually agrees once the studio is installed or bookmarked.", "warning");
}

export function StorageMeter() {
  const { usage, quota, persistent } = useStorageUse();
  const datasets = useDatasets((state) => state.datasets);
  const { addOns } = useAddOns();
  useEffect(() => {
    if (datasets && addOns) measureStorage().catch(showFailure);
  }, [datasets, addOns]);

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
      {addOns?.map((addOn) => addOn.kept && <KeptAddOn key={addOn.id} addOn={addOn} />)}
    </div>
  );
}

function KeptAddOn({ addOn: { id, title, bytes } }: { addOn: ListedAddOn }) {
  return (
    <div className="row">
      <span className="hint">
        {title} · {formatBytes(bytes)}
      </span>
      <DeleteButton name={title} verb="Remove" onDelete={() => removeAddOn(id)}>
        <p>Scores and recipes that need this add-on will ask for it again.</p>
      </DeleteButton>
    </div>
  );
}
