import { useState } from "react";
import { submitImport } from "../../state/dataset-import";
import { datasetsWorker, deleteDataset, type ListedDataset, renameDataset } from "../../state/datasets";
import { navigate } from "../../state/route";
import { showFailure } from "../../state/toasts";
import { chooseDataset } from "../../state/train-form";
import { useQuery } from "../../state/use-query";
import { Button } from "../components/button";
import { ConfirmDialog, Dialog } from "../components/dialog";
import { Notice } from "../components/notice";
import { RenameDialog } from "../components/rename-dialog";
import { formatBytes } from "../format";
import { PickButtons } from "./pick-buttons";

export function DatasetActions({ dataset }: { dataset: ListedDataset }) {
  const { id, name } = dataset;
  const [dialog, setDialog] = useState<"add" | "rename" | "delete">();
  const close = () => setDialog(undefined);
  const train = () => {
    chooseDataset(dataset);
    navigate("train");
  };
  return (
    <div className="row push">
      <Button variant="quiet" onPress={() => setDialog("rename")}>
        Rename
      </Button>
      <Button variant="quiet" onPress={() => setDialog("delete")}>
        Delete
      </Button>
      <Button onPress={() => setDialog("add")}>Add files</Button>
      <Button variant="primary" onPress={train}>
        Train on this
      </Button>
      {dialog === "add" && <AddDialog dataset={dataset} onClose={close} />}
      {dialog === "rename" && (
        <RenameDialog
          name={name}
          onClose={close}
          onRename={(next) => renameDataset(id, next).catch(showFailure)}
        />
      )}
      {dialog === "delete" && <DeleteDialog dataset={dataset} onClose={close} />}
    </div>
  );
}

interface DialogProps {
  dataset: ListedDataset;
  onClose(): void;
}

function AddDialog({ dataset: { id, name }, onClose }: DialogProps) {
  const pickers = (
    <PickButtons
      onPick={(files) => {
        onClose();
        submitImport({ into: { id }, files });
      }}
    />
  );
  return (
    <Dialog title={`Add to ${name}`} closeLabel="Cancel" actions={pickers} onClose={onClose}>
      <p>All files are paired and split anew. Runs that have begun keep the pictures that they began with.</p>
    </Dialog>
  );
}

function DeleteDialog({ dataset: { id, name, bytes }, onClose }: DialogProps) {
  const { value: dependants } = useQuery({ id }, datasetsWorker.dependants);
  return (
    <ConfirmDialog
      title={`Delete ${name}?`}
      confirmLabel="Delete"
      onClose={onClose}
      onConfirm={() => deleteDataset(id).catch(showFailure)}
    >
      <p>This frees {formatBytes(bytes)} in the browser. Your own files are not touched.</p>
      {dependants?.length === 0 && <p className="muted">No run or study uses it.</p>}
      {dependants && dependants.length > 0 && (
        <Notice tone="warning">
          These use it. They keep their weights and curves, but cannot go on without it:
          <ul>
            {dependants.map((dependant) => (
              <li key={dependant.id}>
                {dependant.name} ({dependant.kind})
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </ConfirmDialog>
  );
}
