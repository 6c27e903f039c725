import "./inspect.css";
import { useEffect } from "react";
import { importSample } from "../../state/datasets";
import { useDeliveries } from "../../state/inbox";
import { changeInspect, chooseDataset, chooseFile, inspectWorker, useInspect } from "../../state/inspect";
import { useRoute } from "../../state/route";
import { notify, showFailure } from "../../state/toasts";
import type { ModelKey } from "../../worker/model-source";
import type { PickedFile } from "../../worker/task";
import { Button } from "../components/button";
import { FileButton } from "../components/file-button";
import { EmptyState, Workspace } from "../components/layout";
import { InspectSidebar } from "./inspect-sidebar";
import { ModelsView } from "./models-view";
import { UncertaintyView } from "./uncertainty-view";

function openPicture([{ file }, ...others]: PickedFile[]) {
  chooseFile(file);
  if (others.length > 0) notify(`Showing ${file.name}. To step through many pictures, drop their folder.`);
}

export default function InspectScreen() {
  const linked = useRoute((route) => route.detail);
  useDeliveries("inspect", openPicture);
  useEffect(() => {
    if (linked) changeInspect({ models: [linked as ModelKey], mapped: undefined });
  }, [linked]);
  useEffect(() => () => void inspectWorker.close().catch(showFailure), []);

  return (
    <Workspace label="What to inspect" sidebar={<InspectSidebar onPick={openPicture} />}>
      <Stage />
    </Workspace>
  );
}

function Stage() {
  const { source, degradation, side, mode, models } = useInspect();
  if (!source) {
    const trySample = () =>
      importSample()
        .then(({ id }) => chooseDataset(id))
        .catch(showFailure);
    return (
      <EmptyState
        title="See where models differ, and where they guess"
        actions={
          <>
            <Button variant="primary" large onPress={trySample}>
              Try a sample picture
            </Button>
            <FileButton large pick="file" accept={["image/*"]} onPick={openPicture}>
              Open a picture
            </FileButton>
          </>
        }
      >
        Drop a sharp picture here, or choose one from a dataset. It is degraded, each model restores it, and
        the results are set against the truth.
      </EmptyState>
    );
  }
  if (models.length === 0)
    return <EmptyState title="Add a model">Choose one or more under Models.</EmptyState>;
  const subject = { source, degradation, side };
  return mode === "uncertainty" ? <UncertaintyView subject={subject} /> : <ModelsView subject={subject} />;
}
