import { create } from "zustand";
import type { Activity, PickedFile } from "../worker/task";
import { importModelFile } from "./models";
import { navigate, useRoute } from "./route";
import { messageOf } from "./toasts";

/** Each refusal names its file and its cause. */
export const useModelImport = create<{ progress?: Activity; refusals: string[] }>(() => ({ refusals: [] }));

/** The files that are still to be read. A second drop joins the first. */
const waiting: File[] = [];

export function cancelImport(): void {
  waiting.length = 0;
}

export const dismissRefusals = (): void => useModelImport.setState({ refusals: [] });

export async function importModels(files: PickedFile[]): Promise<void> {
  waiting.push(...files.map(({ file }) => file));
  if (useModelImport.getState().progress) return;
  dismissRefusals();
  for (let done = 0, file = waiting.shift(); file; done++, file = waiting.shift()) {
    const total = done + waiting.length > 0 ? done + waiting.length + 1 : 0;
    useModelImport.setState({ progress: { activity: `Reading ${file.name}`, done, total } });
    try {
      const key = await importModelFile(file);
      if (useRoute.getState().screen === "models") navigate("models", key);
    } catch (error) {
      useModelImport.setState(({ refusals }) => ({ refusals: [...refusals, messageOf(error)] }));
    }
  }
  useModelImport.setState({ progress: undefined });
}
