import { create } from "zustand";
import type { RunSummary } from "../training/checkpoint";
import type { ListedRun as StoredRun } from "../worker/runs-api";
import type { PickedFile } from "../worker/task";
import { refreshModels } from "./models";
import { navigate, useRoute } from "./route";
import { saveFile } from "./save-file";
import { notify, showFailure } from "./toasts";
import { useRefresh } from "./use-refresh";
import { connect } from "./worker-client";

/** `isUnsaved` while it trains here and after a fault, when it shows the steps since its last save too. */
export type ListedRun = StoredRun & { isUnsaved?: boolean };

export const runsWorker = connect("runs", "library");

interface RunsState {
  /** The newest first. Unset until the store has answered. */
  stored?: ListedRun[];
  /** The run that is training, or has just failed, is ahead of its stored summary. */
  ahead?: { id: string; run: RunSummary };
}

export const useRuns = create<RunsState>(() => ({}));

/** How often to look again at a run that another tab is training. */
const WATCH_MILLISECONDS = 2000;
let watch: ReturnType<typeof setTimeout> | undefined;

export async function refreshRuns(): Promise<void> {
  const stored = await runsWorker.list();
  useRuns.setState({ stored });
  clearTimeout(watch);
  if (stored.some(({ id, hasWriter }) => hasWriter && id !== useRuns.getState().ahead?.id))
    watch = setTimeout(() => refreshRuns().catch(showFailure), WATCH_MILLISECONDS);
}

export const currentRuns = ({ stored, ahead }: RunsState): ListedRun[] | undefined =>
  stored?.map((listed) => (listed.id === ahead?.id ? { ...listed, ...ahead, isUnsaved: true } : listed));

/** The stored runs, kept fresh. */
export function useRunList(): ListedRun[] | undefined {
  useRefresh(refreshRuns);
  return currentRuns(useRuns());
}

export async function exportRun(id: string): Promise<void> {
  const file = await runsWorker.pack({ id });
  saveFile(file.name, file);
}

export async function importRuns(files: PickedFile[]): Promise<void> {
  for (const { file } of files) {
    notify(`Reading ${file.name}…`);
    const id = await runsWorker.unpack({ file });
    await refreshRuns();
    navigate("train", id);
  }
}

export async function renameRun(id: string, name: string): Promise<void> {
  await runsWorker.rename({ id, name });
  await refreshRuns();
}

export async function deleteRun(id: string): Promise<void> {
  await runsWorker.remove({ id });
  if (useRoute.getState().detail === id) navigate("train");
  await Promise.all([refreshRuns(), refreshModels()]);
}
