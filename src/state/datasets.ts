import { create } from "zustand";
import type { ImportRequest, LayoutQuestion, ListedDataset } from "../worker/datasets-api";
import { type Cancellable, showingProgress } from "./long-work";
import { askToPersist } from "./storage-use";
import { showFailure } from "./toasts";
import { useRefresh } from "./use-refresh";
import { connect } from "./worker-client";

export type { ListedDataset };

export const datasetsWorker = connect("datasets", "library");

const SAMPLE_NAME = "Sample";

interface DatasetsState {
  /** The newest first. Unset until the store has answered. */
  datasets?: ListedDataset[];
  importing?: Cancellable;
}

export const useDatasets = create<DatasetsState>(() => ({}));

export async function refreshDatasets(): Promise<ListedDataset[]> {
  const datasets = await datasetsWorker.list();
  useDatasets.setState({ datasets });
  return datasets;
}

/** The stored datasets, kept fresh. */
export function useDatasetList(): ListedDataset[] | undefined {
  useRefresh(refreshDatasets);
  return useDatasets((state) => state.datasets);
}

/** Imports with progress in `useDatasets`. A cancelled import rejects, and leaves nothing behind. */
export const runImport = (request: ImportRequest): Promise<ListedDataset | LayoutQuestion> =>
  showingProgress(
    "Reading files",
    (importing) => useDatasets.setState({ importing }),
    async (options) => {
      const outcome = await datasetsWorker.importFiles(request, options);
      await refreshDatasets();
      askToPersist().catch(showFailure);
      return outcome;
    },
  );

/** The bundled sample as a dataset, imported on first use. */
export async function importSample(): Promise<ListedDataset> {
  const stored = (await refreshDatasets()).find(({ name }) => name === SAMPLE_NAME);
  if (stored) return stored;
  const response = await fetch("sample/sample.zip").catch(() => undefined);
  if (!response?.ok) throw new Error("The sample could not be loaded. Check the connection, and try again.");
  const file = new File([await response.blob()], "sample.zip");
  const outcome = await runImport({ into: { name: SAMPLE_NAME }, files: [{ path: file.name, file }] });
  if ("question" in outcome) throw new Error(outcome.question);
  return outcome;
}

export async function renameDataset(id: string, name: string): Promise<void> {
  await datasetsWorker.rename({ id, name });
  await refreshDatasets();
}

export async function deleteDataset(id: string): Promise<void> {
  await datasetsWorker.remove({ id });
  await refreshDatasets();
}
