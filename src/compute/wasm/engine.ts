import { type BackendWasm, getThreadsCount, setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { sizeOf } from "../../models/parameters";
import { type DeviceArray, type Engine, OutOfMemoryError } from "../engine";
import { provideKernels } from "../kernels";
import { blank, valuesOf } from "./heap";
import { wasmKernels } from "./kernels";
import { maxPoolGradient } from "./loops";

/** The folder of tfjs's three binaries, or the address of each by its file name. */
export type WasmPaths = Parameters<typeof setWasmPaths>[0];

const HEAP_IS_FULL =
  "The work does not fit WebAssembly's 4 GB. Use a smaller network, patch or tile, or a GPU.";

class HostArray implements DeviceArray {
  private readonly values: Float32Array;
  /** XNNPACK packs a filter once for each tensor, so lasting parts keep theirs until the array changes. */
  private readonly loaded = new Map<string, tf.Tensor>();

  constructor(
    readonly length: number,
    private readonly alive: Set<HostArray>,
  ) {
    this.values = new Float32Array(length);
    alive.add(this);
  }

  write(values: Float32Array, offset = 0): void {
    this.values.set(values, offset);
    this.forgetLoaded();
  }

  copy(source: this): void {
    this.write(source.values);
  }

  async read(): Promise<Float32Array> {
    return this.values.slice();
  }

  load<T extends tf.Tensor>(shape: readonly number[], offset = 0, lasting = false): T {
    const part = `${offset} ${shape}`;
    const kept = this.loaded.get(part);
    if (kept) return tf.clone(kept) as T;
    const tensor = blank<T>(shape);
    valuesOf(tensor).set(new Float32Array(this.values.buffer, 4 * offset, sizeOf(shape)));
    if (lasting) this.loaded.set(part, tf.keep(tf.clone(tensor)));
    return tensor;
  }

  store(tensor: tf.Tensor, offset = 0): void {
    this.write(valuesOf(tensor), offset);
  }

  dispose(): void {
    this.forgetLoaded();
    this.alive.delete(this);
  }

  private forgetLoaded(): void {
    for (const tensor of this.loaded.values()) tensor.dispose();
    this.loaded.clear();
  }
}

function replaceKernel(kernelName: string, kernelFunc: tf.KernelFunc): void {
  tf.unregisterKernel(kernelName, "wasm");
  tf.registerKernel({ kernelName, backendName: "wasm", kernelFunc });
}

let started: Promise<void> | undefined;

async function start(paths?: WasmPaths): Promise<void> {
  if (paths) setWasmPaths(paths);
  if (!(await tf.setBackend("wasm"))) {
    throw new Error(
      "The WASM backend did not start: its .wasm file could not be loaded. Reload, or reinstall.",
    );
  }
  provideKernels("wasm", wasmKernels);

  // The tape clones every tensor that it saves, and tfjs's clone is a copy on this backend.
  const backend = tf.backend() as BackendWasm;
  replaceKernel(tf.Identity, ({ inputs }) => {
    const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
    backend.incRef(dataId);
    return { dataId, shape, dtype };
  });

  // tfjs's own finds a window's maximum only if it is positive.
  replaceKernel(tf.MaxPoolGrad, ({ inputs, attrs }) => {
    const { filterSize, strides } = attrs as { filterSize: number; strides: number };
    return maxPoolGradient(inputs.input as tf.Tensor4D, inputs.dy as tf.Tensor4D, filterSize, strides);
  });

  // On a full heap tfjs would go on and write at address 0.
  const heap = backend.wasm as unknown as { _malloc(bytes: number): number };
  const { _malloc } = heap;
  heap._malloc = (bytes) => {
    const address = _malloc(bytes);
    if (address === 0 || bytes >= 2 ** 32) throw new OutOfMemoryError(HEAP_IS_FULL);
    return address;
  };
}

/** Programs here are not recorded: each run calls the body again. */
export async function openWasmEngine(paths?: WasmPaths, fallbackReason?: string): Promise<Engine> {
  started ??= start(paths);
  await started;
  const threads = getThreadsCount();
  const adapter = `CPU, ${threads} ${threads === 1 ? "thread" : "threads"}`;
  const arrays = new Set<HostArray>();
  return {
    info: { backend: "wasm", adapter, hardware: false, fallbackReason },
    allocate: (length) => new HostArray(length, arrays),
    compile: async (body) => ({
      run() {
        // This takes effect at once for a backend that has started.
        if (tf.getBackend() !== "wasm") void tf.setBackend("wasm");
        try {
          tf.tidy(() => void body());
        } catch (cause) {
          // XNNPACK's own allocations fail like this, and leave no heap on which a smaller retry could run.
          throw cause instanceof WebAssembly.RuntimeError ? new Error(HEAP_IS_FULL, { cause }) : cause;
        }
      },
      dispatches: 0,
      bytes: 0,
      dispose() {},
    }),
    memory: () => ({
      tensors: tf.memory().numTensors + arrays.size,
      bytes: tf.memory().numBytes + 4 * tf.util.sum([...arrays].map(({ length }) => length)),
    }),
    dispose: async () => arrays.clear(),
  };
}
