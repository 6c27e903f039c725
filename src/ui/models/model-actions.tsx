import { useState } from "react";
import { deleteModel, keepModel, renameModel } from "../../state/models";
import { navigate } from "../../state/route";
import { notify, showFailure } from "../../state/toasts";
import { chooseStartingModel } from "../../state/train-form";
import { chooseUpscaleModel } from "../../state/upscale-settings";
import type { ModelEntry } from "../../worker/model-source";
import { Button } from "../components/button";
import { ConfirmDialog } from "../components/dialog";
import { DownloadDialog } from "../components/download-dialog";
import { RenameDialog } from "../components/rename-dialog";

export function ModelActions({ model }: { model: ModelEntry }) {
  const { key, name, origin } = model;
  const [dialog, setDialog] = useState<"download" | "rename" | "delete">();
  const close = () => setDialog(undefined);
  const upscale = () => {
    chooseUpscaleModel(model);
    navigate("upscale");
  };
  const fineTune = () => {
    chooseStartingModel(model);
    navigate("train");
    notify(`The next run will start from “${name}”.`);
  };
  const keep = () => keepModel(key).then((copy) => navigate("models", copy), showFailure);

  return (
    <div className="row">
      <Button variant="primary" onPress={upscale}>
        Upscale with it
      </Button>
      <Button onPress={fineTune}>Fine-tune</Button>
      <Button onPress={() => setDialog("download")}>Download</Button>
      {origin === "run" && <Button onPress={keep}>Keep a copy</Button>}
      {origin !== "bundled" && (
        <div className="row push">
          <Button variant="quiet" onPress={() => setDialog("rename")}>
            Rename
          </Button>
          <Button variant="quiet" onPress={() => setDialog("delete")}>
            Delete
          </Button>
        </div>
      )}
      {dialog === "download" && <DownloadDialog model={key} onClose={close} />}
      {dialog === "rename" && (
        <RenameDialog
          name={name}
          onRename={(to) => renameModel(key, to).catch(showFailure)}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          title={`Delete “${name}”?`}
          confirmLabel="Delete"
          onConfirm={() => deleteModel(key).catch(showFailure)}
          onClose={close}
        >
          <p>
            {origin === "run" && "Its run goes with it, with the curves and the checkpoint. "}
            This cannot be undone. To keep the weights, download them first.
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}
