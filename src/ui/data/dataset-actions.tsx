import { useEffect, useState } from "react";
import { catchDrops, submitImport } from "../../state/dataset-import";
import { datasetsWorker, deleteDataset, type ListedDataset, renameDataset } from "../../state/datasets";
import { navigate } from "../../state/route";
import { chooseDataset } from "../../state/train-form";
import { useQuery } from "../../state/use-query";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Notice } from "../components/notice";
import { DeleteButton, RenameButton } from "../components/rename-and-delete";
import { formatBytes } from "../format";
import { PickButtons } from "./pick-buttons";

export function DatasetActions({ dataset }: { dataset: ListedDataset }) {
  const { id, name } = dataset;
  const [adding, setAdding] = useState(false);
  const train = () => {
    chooseDataset(dataset);
    navigate("train");
  };
  return (
    <div className="row push">
      <RenameButton name={name} onRename={(to) => renameDataset(id, to)} />
      <DeleteButton name={name} onDelete={() => deleteDataset(id)}>
        <WhatGoes dataset={dataset} />
      </DeleteButton>
      <Button onPress={() => setAdding(true)}>Add files</Button>
      <Button variant="primary" onPress={train}>
        Train on this
      </Button>
      {adding && <AddDialog dataset={dataset} onClose={() => setAdding(false)} />}
    </div>
  );
}

function AddDialog({ dataset: { id, name }, onClose }: { dataset: ListedDataset; onClose(): void }) {
  useEffect(() => catchDrops({ id, onDrop: onClose }), [id, onClose]);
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
      <p>
        Choose files, or drop them here. All are then paired and split anew. Runs that have begun keep the
        pictures that they began with.
      </p>
    </Dialog>
  );
}

function WhatGoes({ dataset: { id, bytes } }: { dataset: ListedDataset }) {
  const { value: dependants } = useQuery({ id }, datasetsWorker.dependants);
  return (
    <>
      <p>This frees {formatBytes(bytes)} in the browser. Your own files are not touched.</p>
      {dependants?.length === 0 && <p className="muted">No run or study uses it.</p>}
      {dependants && dependants.length > 0 && (
        <Notice tone="warning">
          These use it. They keep their weights and curves, but cannot go on without it:
          <ul>
            {dependants.map((dependant) => (
              <li key={dependant.id}>
                {dependant.name} ({dependant.kind}
                {dependant.isTraining && ", training now"})
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
