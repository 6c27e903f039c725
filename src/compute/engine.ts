import type { Tensor } from "@tensorflow/tfjs-core";

export type Backend = "webgpu" | "wasm";
export type BackendChoice = Backend | "auto";

export interface EngineInfo {
  backend: Backend;
  adapter: string;
  /** False for software adapters and for WASM. */
  hardware: boolean;
  /** Why `auto` did not take a hardware GPU, and how to get one. */
  fallbackReason?: string;
}

/** Which kernel variant serves each problem. A run keeps its choices, so that its results repeat exactly. */
export type KernelChoices = Record<string, string>;

/** `load` and `store` need no copy at offsets that are multiples of this: WebGPU binds at 256 bytes. */
export const ALIGNMENT = 64;

/** Floats that live on the device between programs. Writes, runs and reads take effect in call order. */
export interface DeviceArray {
  readonly length: number;
  /** Copies `values` at once, so the caller may reuse them. */
  write(values: Float32Array, offset?: number): void;
  /** Takes on the contents of an array of the same length. */
  copy(source: this): void;
  /** The contents as of this call. Rejects after a GPU error, rather than return wrong values. */
  read(): Promise<Float32Array>;
  /** Inside a program: a part of the array as a tensor, good until that part is stored to. `lasting` values, such as weights, outlive many runs. */
  load<T extends Tensor = Tensor>(shape: readonly number[], offset?: number, lasting?: boolean): T;
  /** Inside a program: puts a tensor into the array. */
  store(tensor: Tensor, offset?: number): void;
  dispose(): void;
}

/** A fixed sequence of tensor operations. All that varies between runs enters through device arrays. */
export interface Program {
  /** Queues the work. On WebGPU it returns at once. */
  run(): void;
  readonly dispatches: number;
  /** The device memory that its temporaries take. */
  readonly bytes: number;
  dispose(): void;
}

/** Keeps the outcome of timing kernels between visits. The key names the adapter. */
export interface TuningStore {
  load(key: string): Promise<KernelChoices | undefined>;
  save(key: string, choices: KernelChoices): Promise<void>;
}

export interface CompileOptions {
  /** Followed where it has an entry that this adapter can run, and completed with what is chosen anew. */
  choices?: KernelChoices;
  /** Called while kernels are timed, which happens once per adapter and problem. */
  onTuning?(done: number, total: number): void;
}

export interface Engine {
  readonly info: EngineInfo;
  /** Filled with zeros. */
  allocate(length: number): DeviceArray;
  /**
   * `body` issues tfjs operations and has no other effect: it may be called any number of times.
   * Rejects with `OutOfMemoryError` when the device cannot hold the program.
   */
  compile(body: () => void, options?: CompileOptions): Promise<Program>;
  memory(): { tensors: number; bytes: number };
  dispose(): Promise<void>;
}

/** The work does not fit the device; a smaller batch or tile may. */
export class OutOfMemoryError extends Error {
  override name = "OutOfMemoryError";
}

/** The device is gone. Only a new engine can go on. */
export class DeviceLostError extends Error {
  override name = "DeviceLostError";
}
