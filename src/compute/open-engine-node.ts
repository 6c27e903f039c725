import { openDawn } from "./dawn-node";
import type { BackendChoice, Engine, EngineInfo, TuningStore } from "./engine";
import { awaitAdapter, openEngine } from "./open-engine";

export async function openNodeEngine(choice: BackendChoice, tuning?: TuningStore): Promise<Engine> {
  if (choice === "wasm") return openEngine({ choice });
  const gpu = await openDawn().catch((cause: Error) => {
    if (choice === "auto") return undefined;
    throw new Error(`WebGPU did not load (${cause.message.split("\n")[0]}). Choose the wasm backend.`, {
      cause,
    });
  });
  return openEngine({ choice, gpu, tuning });
}

export const awaitNodeAdapter = async (lost: EngineInfo): Promise<void> =>
  awaitAdapter(await openDawn(), lost);
