import { useEffect } from "react";
import { create } from "zustand";
import type { Settings } from "../models/spec";
import type { ExportFormat } from "../weights/export";
import type { ModelEntry, ModelKey } from "../worker/model-source";
import { saveFile } from "./save-file";
import { messageOf } from "./toasts";
import { connect } from "./worker-client";

const worker = connect("models", "library");

interface Library {
  /** Unset until the first list has come. */
  models?: ModelEntry[];
  problems: string[];
}

const useLibrary = create<Library>(() => ({ problems: [] }));

let latestRefresh = 0;

/** Call it when a run has saved, to bring the lists that are in view up to date. */
export async function refreshModels(): Promise<void> {
  const refresh = ++latestRefresh;
  const library = await worker.list().catch((error) => ({ models: [], problems: [messageOf(error)] }));
  if (refresh === latestRefresh) useLibrary.setState(library);
}

/** Every model: bundled, stored, or of a run. Each view that opens reads the list afresh. */
export function useModels(): Library {
  useEffect(() => void refreshModels(), []);
  return useLibrary();
}

async function thenRefresh<Result>(change: Promise<Result>): Promise<Result> {
  const result = await change;
  await refreshModels();
  return result;
}

export const importModelFile = (file: File): Promise<ModelKey> => thenRefresh(worker.add(file));

export const keepModel = (key: ModelKey): Promise<ModelKey> => thenRefresh(worker.keep(key));

export const renameModel = (key: ModelKey, name: string): Promise<void> =>
  thenRefresh(worker.rename({ key, name }));

export const deleteModel = (key: ModelKey): Promise<void> => thenRefresh(worker.remove(key));

export const assumeSettings = (id: string, settings: Settings): Promise<void> =>
  thenRefresh(worker.assume({ id, settings }));

export const exportFormatsOf = worker.formats;

export async function downloadModel(key: ModelKey, format: ExportFormat): Promise<void> {
  const file = await worker.exportAs({ key, format });
  saveFile(file.name, file);
}
