import plainPath from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url";
import simdPath from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import threadedPath from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url";
import type { BackendChoice, Engine, EngineInfo } from "../compute/engine";
import { chooseBackend, openEngine } from "../compute/open-engine";
import { store } from "./shared-store";

const wasmPaths = {
  "tfjs-backend-wasm.wasm": plainPath,
  "tfjs-backend-wasm-simd.wasm": simdPath,
  "tfjs-backend-wasm-threaded-simd.wasm": threadedPath,
};

/** The page's `?backend=`, which it passes on in this worker's name. */
function chosenBackend(): BackendChoice {
  const choice = new URL(self.name, location.href).searchParams.get("backend") ?? "auto";
  if (choice === "auto" || choice === "webgpu" || choice === "wasm") return choice;
  throw new Error(`There is no backend "${choice}". Put ?backend=webgpu, wasm or auto in the address.`);
}

/** What the engine will run on. */
export const sharedBackend = async (): Promise<EngineInfo> =>
  (await chooseBackend({ choice: chosenBackend(), gpu: navigator.gpu })).info;

let opening: Promise<Engine> | undefined;

/** This worker's one engine. When its device is lost, the page replaces the whole worker. */
export function sharedEngine(): Promise<Engine> {
  opening ??= openEngine({
    choice: chosenBackend(),
    gpu: navigator.gpu,
    wasmPaths,
    tuning: store.tuning,
  }).catch((error) => {
    opening = undefined; // The GPU may be back by the next call.
    throw error;
  });
  return opening;
}
