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
