import { create } from "zustand";
import type { EngineInfo } from "../compute/engine";
import { messageOf } from "./toasts";
import { connect } from "./worker-client";

const worker = connect("engine", "library");

/** Neither is set while the worker looks for an adapter. */
export const useEngine = create<{ info?: EngineInfo; error?: string }>(() => ({}));

export async function describeEngine(): Promise<void> {
  try {
    useEngine.setState({ info: await worker.describe() }, true);
  } catch (error) {
    useEngine.setState({ error: messageOf(error) }, true);
  }
}

/** After a crash: gives a GPU that is being reset the time to come back. */
export async function findEngineAgain(signal: AbortSignal): Promise<void> {
  const { info } = useEngine.getState();
  if (info && !signal.aborted) await worker.awaitReturn(info, { signal });
  if (!signal.aborted) await describeEngine();
}
