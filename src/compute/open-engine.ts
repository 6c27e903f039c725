import type { BackendChoice, Engine, EngineInfo, TuningStore } from "./engine";
import type { WasmPaths } from "./wasm/engine";

export interface EngineOptions {
  choice: BackendChoice;
  /** `navigator.gpu`, or Dawn's. */
  gpu?: GPU;
  wasmPaths?: WasmPaths;
  tuning?: TuningStore;
}

const GET_A_GPU = "Update the graphics driver; in a browser, use a current one over HTTPS or localhost";

export async function openEngine({ wasmPaths, tuning, ...wish }: EngineOptions): Promise<Engine> {
  const { info, adapter } = await chooseBackend(wish);
  (await import("./stock-gradients")).registerStockGradients();
  if (!adapter) return (await import("./wasm/engine")).openWasmEngine(wasmPaths, info.fallbackReason);
  return (await import("./webgpu/engine")).WebGpuEngine.open(adapter, info, tuning);
}

/** Windows takes some seconds to reset a driver, and a laptop longer to wake its GPU. */
const RESET_SECONDS = 60;

/** Waits for an adapter that was just lost, so that `auto` does not spend the night on the CPU instead. */
export async function awaitAdapter(
  gpu: GPU | undefined,
  lost: EngineInfo,
  signal?: AbortSignal,
): Promise<void> {
  for (let waited = 0; lost.backend === "webgpu" && waited < RESET_SECONDS && !signal?.aborted; waited++) {
    const { info } = await chooseBackend({ choice: "webgpu", gpu }).catch(() => wasm());
    if (info.adapter === lost.adapter) return;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

const wasm = (fallbackReason?: string): { info: EngineInfo } => ({
  info: { backend: "wasm", adapter: "CPU", hardware: false, fallbackReason },
});

/**
 * Loads no engine, so a page can name the backend at once.
 * `auto` takes a hardware GPU, else the faster of a software adapter and WASM. A forced backend never falls back.
 */
export async function chooseBackend({
  choice,
  gpu,
}: EngineOptions): Promise<{ info: EngineInfo; adapter?: GPUAdapter }> {
  if (choice === "wasm") return wasm();

  const adapter = await gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    const cause = gpu ? "WebGPU found no adapter" : "WebGPU is not available here";
    if (choice === "webgpu") throw new Error(`${cause}. ${GET_A_GPU}. Or choose the wasm backend.`);
    return wasm(`${cause}. ${GET_A_GPU}.`);
  }

  const info = describe(adapter.info);
  if (choice === "auto" && !info.hardware) {
    info.fallbackReason = `WebGPU found only a software adapter, ${info.adapter}. ${GET_A_GPU}.`;
    // Of the software adapters, only Mesa's outruns WASM.
    if (!/llvmpipe/i.test(info.adapter)) return wasm(info.fallbackReason);
  }
  return { info, adapter };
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
