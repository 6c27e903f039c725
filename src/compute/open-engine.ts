import type { BackendChoice, Engine, TuningStore } from "./engine";
import { registerStockGradients } from "./stock-gradients";
import { openWasmEngine, type WasmPaths } from "./wasm/engine";

export interface EngineOptions {
  choice: BackendChoice;
  /** `navigator.gpu`, or Dawn's. */
  gpu?: GPU;
  wasmPaths?: WasmPaths;
  tuning?: TuningStore;
}

export async function openEngine({ choice, wasmPaths }: EngineOptions): Promise<Engine> {
  registerStockGradients();
  if (choice === "webgpu") throw new Error("No WebGPU adapter was found. Use the wasm backend.");
  return openWasmEngine(wasmPaths);
}
