import { useState } from "react";
import { deleteModel, keepModel, renameModel } from "../../state/models";
import { navigate } from "../../state/route";
import { notify, showFailure } from "../../state/toasts";
import { chooseStartingModel } from "../../state/train-form";
import { chooseUpscaleModel } from "../../state/upscale-settings";
import type { ModelEntry } from "../../worker/model-source";
import { Button } from "../components/button";
import { DownloadDialog } from "../components/download-dialog";
import { DeleteButton, RenameButton } from "../components/rename-and-delete";

export function ModelActions({ model }: { model: ModelEntry }) {
  const { key, name, origin } = model;
  const [downloading, setDownloading] = useState(false);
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
      <Button onPress={() => setDownloading(true)}>Download</Button>
      {origin === "run" && <Button onPress={keep}>Keep a copy</Button>}
      {origin !== "bundled" && (
        <div className="row push">
          <RenameButton name={name} onRename={(to) => renameModel(key, to)} />
          <DeleteButton name={name} onDelete={() => deleteModel(key)}>
            <p>
              {origin === "run" && "Its run goes with it, with the curves and the checkpoint. "}
              This cannot be undone. To keep the weights, download them first.
            </p>
          </DeleteButton>
        </div>
      )}
      {downloading && <DownloadDialog model={key} onClose={() => setDownloading(false)} />}
    </div>
  );
}
