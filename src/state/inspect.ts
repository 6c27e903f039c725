import type { Box, Picture } from "../image/picture";
import type { DataIds } from "../storage/runs";
import type { Source, SubjectRequest } from "../worker/inspect-subject";
import type { ModelKey } from "../worker/model-source";
import type { PickedFile } from "../worker/task";
import { datasetsWorker, refreshDatasets } from "./datasets";
import { createForTheTab } from "./for-the-tab";
import { navigate } from "./route";
import { saveFile } from "./save-file";
import { notify } from "./toasts";
import { connect } from "./worker-client";

export const inspectWorker = connect("inspect", "compute");

export interface InspectSettings extends Partial<SubjectRequest> {
  degradation: SubjectRequest["degradation"];
  mode: "models" | "cutblur" | "uncertainty";
  models: ModelKey[];
  /** Gives the models the truth itself, which they should leave alone. */
  hrInput: boolean;
  sharp: "inside" | "outside";
  box?: Box;
  /** The error at the top of every Δ scale, in grey levels. */
  errorMax: number;
  /** Whose uncertainty is shown. Unset, the first model's. */
  mapped?: ModelKey;
  passes: number;
}

const firstSettings: InspectSettings = {
  degradation: {},
  mode: "models",
  models: ["bundled/x4"],
  hrInput: false,
  sharp: "inside",
  // About the gain of CutBlur's own demo, which is 10.
  errorMax: 25,
  passes: 20,
};

export const useInspect = createForTheTab("inspect", firstSettings, {
  // A page cannot reopen a user's file by itself.
  partialize: ({ source, ...settings }) => (source && "path" in source ? { ...settings, source } : settings),
});

export const changeInspect = (changes: Partial<InspectSettings>): void => useInspect.setState(changes);

export const chooseSource = (source: Source): void => changeInspect({ source, box: undefined });

export function openPicture([{ file }, ...others]: PickedFile[]): void {
  chooseSource({ file, opened: performance.now(), isTruth: true });
  if (others.length > 0) notify(`Showing ${file.name}. To step through many pictures, drop their folder.`);
}

/** Opens a picture that the models did not train on, where the dataset has one. */
export async function chooseDataset(datasetId: string): Promise<void> {
  const { items } = await datasetsWorker.describe({ id: datasetId });
  const { hr } = items.find(({ split }) => split === "validation") ?? items[0];
  chooseSource({ datasetId, path: hr });
}

/** Shows the models on a picture of the data that they were validated on, if that is still stored. */
export async function inspectModels(models: ModelKey[], { datasetId, validationId }: DataIds): Promise<void> {
  const ids = (await refreshDatasets()).map(({ id }) => id);
  const shown = [validationId, datasetId].find((id) => id && ids.includes(id));
  if (shown) await chooseDataset(shown);
  changeInspect({ models, mapped: undefined, degradation: {} });
  navigate("inspect");
}

export async function savePng(nameParts: string[], picture: Picture): Promise<void> {
  const name = nameParts.join("-").replaceAll(/[^\p{L}\p{N}]+/gu, "-");
  saveFile(`${name}.png`, await inspectWorker.encodePng(picture));
}
