import type { BackendChoice, Engine, EngineInfo, TuningStore } from "./engine";
import { registerStockGradients } from "./stock-gradients";
import { openWasmEngine, type WasmPaths } from "./wasm/engine";

export interface EngineOptions {
  choice: BackendChoice;
  /** `navigator.gpu`, or Dawn's. */
  gpu?: GPU;
  wasmPaths?: WasmPaths;
  tuning?: TuningStore;
}

const GET_A_GPU = "Update the graphics driver; in a browser, use a current one over HTTPS or localhost";

/** `auto` takes a hardware GPU, else the faster of a software adapter and WASM. A forced backend never falls back. */
export async function openEngine({ choice, gpu, wasmPaths, tuning }: EngineOptions): Promise<Engine> {
  registerStockGradients();
  if (choice === "wasm") return openWasmEngine(wasmPaths);

  const adapter = await gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    const cause = gpu ? "WebGPU found no adapter" : "WebGPU is not available here";
    if (choice === "webgpu") throw new Error(`${cause}. ${GET_A_GPU}. Or choose the wasm backend.`);
    return openWasmEngine(wasmPaths, `${cause}. ${GET_A_GPU}.`);
  }

  const info = describe(adapter.info);
  if (choice === "auto" && !info.hardware) {
    info.fallbackReason = `WebGPU found only a software adapter, ${info.adapter}. ${GET_A_GPU}.`;
    // Of the software adapters, only Mesa's outruns WASM.
    if (!/llvmpipe/i.test(info.adapter)) return openWasmEngine(wasmPaths, info.fallbackReason);
  }
  const { WebGpuEngine } = await import("./webgpu/engine");
  return WebGpuEngine.open(adapter, info, tuning);
}

function describe({
  vendor,
  architecture,
  device,
  description,
  isFallbackAdapter,
}: GPUAdapterInfo): EngineInfo {
  const adapter = [...new Set([vendor, architecture, description || device])].filter(Boolean).join(" ");
  const software = isFallbackAdapter || /swiftshader|llvmpipe|software|basic render/i.test(adapter);
  return { backend: "webgpu", adapter: adapter || "unnamed adapter", hardware: !software };
}
