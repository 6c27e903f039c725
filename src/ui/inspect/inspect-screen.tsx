import "./inspect.css";
import { useEffect } from "react";
import { importSample } from "../../state/datasets";
import { chooseDataset, inspectWorker, openPicture, useInspect } from "../../state/inspect";
import { showFailure } from "../../state/toasts";
import { TaskButton } from "../components/button";
import { FileButton } from "../components/file-button";
import { EmptyState, Workspace } from "../components/layout";
import { InspectSidebar } from "./inspect-sidebar";
import { ModelsView } from "./models-view";
import { UncertaintyView } from "./uncertainty-view";

export default function InspectScreen() {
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
    const trySample = async () => chooseDataset((await importSample()).id);
    return (
      <EmptyState
        title="See where models differ, and where they guess"
        actions={
          <>
            <TaskButton variant="primary" large task={trySample}>
              Try a sample picture
            </TaskButton>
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
