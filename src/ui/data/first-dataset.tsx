import { importDropped } from "../../state/dataset-import";
import { showFailure } from "../../state/toasts";
import { trainSample } from "../../state/training";
import { Button } from "../components/button";
import { EmptyState } from "../components/layout";
import { Term } from "../components/term";
import { ImportStatus } from "./import-status";
import { PickButtons } from "./pick-buttons";

export function FirstDataset({ importing }: { importing: boolean }) {
  const actions = (
    <>
      <Button variant="primary" large onPress={() => trainSample().catch(showFailure)}>
        Try the sample
      </Button>
      <PickButtons large onPick={importDropped} />
    </>
  );
  return (
    <div className="first-dataset">
      <EmptyState title="Drop the pictures to learn from" actions={!importing && actions}>
        A folder or zip of sharp pictures is enough. They stay on this machine.
      </EmptyState>
      <ImportStatus />
      <dl className="layouts">
        <div className="panel">
          <dt>Plain pictures</dt>
          <dd>
            PNG, JPEG, WebP, BMP or TIFF. The studio makes the <Term name="LR" /> versions.
          </dd>
        </div>
        <div className="panel">
          <dt>Your own pairs</dt>
          <dd>
            Folders named <Term name="HR">hr</Term> and <Term name="LR">lr</Term>, with the same file names in
            both.
          </dd>
        </div>
        <div className="panel">
          <dt>Public sets</dt>
          <dd>DIV2K, RealSR, Set5 and the like, as downloaded. Zips may come one by one.</dd>
        </div>
      </dl>
    </div>
  );
}
