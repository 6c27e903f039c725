import { create } from "zustand";
import type { Box, Picture } from "../image/picture";
import type { Source, SubjectRequest } from "../worker/inspect-subject";
import type { ModelKey } from "../worker/model-source";
import { datasetsWorker } from "./datasets";
import { navigate } from "./route";
import { saveFile } from "./save-file";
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

export const useInspect = create<InspectSettings>(() => ({
  degradation: {},
  mode: "models",
  models: ["bundled/x4"],
  hrInput: false,
  sharp: "inside",
  // About the gain of CutBlur's own demo, which is 10.
  errorMax: 25,
  passes: 20,
}));

export const changeInspect = (changes: Partial<InspectSettings>): void => useInspect.setState(changes);

export const chooseSource = (source: Source): void => changeInspect({ source, box: undefined });

export const chooseFile = (file: File): void =>
  chooseSource({ file, opened: performance.now(), isTruth: true });

/** Opens a picture that the models did not train on, where the dataset has one. */
export async function chooseDataset(datasetId: string): Promise<void> {
  const { items } = await datasetsWorker.describe({ id: datasetId });
  const { hr } = items.find(({ split }) => split === "validation") ?? items[0];
  chooseSource({ datasetId, path: hr });
}

export function inspectModels(models: ModelKey[]): void {
  changeInspect({ models, mapped: undefined });
  navigate("inspect");
}

export async function savePng(nameParts: string[], picture: Picture): Promise<void> {
  const name = nameParts.join("-").replaceAll(/[^\p{L}\p{N}]+/gu, "-");
  saveFile(`${name}.png`, await inspectWorker.encodePng(picture));
}
