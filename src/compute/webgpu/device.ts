import { DeviceLostError, OutOfMemoryError } from "../engine";

/** Programs keep their own pipelines, so this only bounds what is kept for programs yet to come. */
const MAX_CACHED_PIPELINES = 1024;

/** A GPUDevice whose errors cannot pass unseen: after the first, every read that it could affect rejects. */
export class Device {
  private failure?: Error;
  private lastCheck: Promise<unknown> = Promise.resolve();
  private readonly pipelines = new Map<string, Promise<GPUComputePipeline>>();
  private readonly buffers = new Set<GPUBuffer>();
  /** Why each buffer of `mayLackMemory` is broken, if it is. */
  private readonly faults = new WeakMap<GPUBuffer, Promise<Error | undefined>>();

  private constructor(readonly gpu: GPUDevice) {
    gpu.addEventListener("uncapturederror", ({ error }) => this.fail(describe(error)));
    void gpu.lost.then(({ message }) => this.fail(lost(message)));
  }

  static async open(adapter: GPUAdapter): Promise<Device> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    return new Device(
      await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } }),
    );
  }

  get memory(): { tensors: number; bytes: number } {
    return { tensors: this.buffers.size, bytes: [...this.buffers].reduce((sum, { size }) => sum + size, 0) };
  }

  createBuffer(size: number): GPUBuffer {
    requireFit(size, this.gpu.limits.maxBufferSize);
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = this.gpu.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    this.buffers.add(buffer);
    return buffer;
  }

  destroyBuffer(buffer: GPUBuffer): void {
    this.buffers.delete(buffer);
    buffer.destroy();
  }

  pipeline(code: string, label: string): Promise<GPUComputePipeline> {
    const pipeline = this.pipelines.get(code) ?? this.createPipeline(code, label);
    this.pipelines.delete(code);
    this.pipelines.set(code, pipeline);
    const [leastRecent] = this.pipelines.keys();
    if (this.pipelines.size > MAX_CACHED_PIPELINES) this.pipelines.delete(leastRecent);
    return pipeline;
  }

  /** Calls `work` now. An error that it causes on the GPU rejects `done`, and does the device no harm. */
  attempt<T>(work: () => T): { result: T; done: Promise<void> } {
    const filters = ["validation", "out-of-memory"] as const;
    for (const filter of filters) this.gpu.pushErrorScope(filter);
    const popAll = () => Promise.all(filters.map(() => this.gpu.popErrorScope()));
    try {
      const result = work();
      const done = popAll().then(([memory, validation]) => {
        const error = memory ?? validation;
        if (error) throw describe(error);
      });
      return { result, done };
    } catch (error) {
      void popAll();
      throw error;
    }
  }

  /** A lack of memory shows only later. It does the device no harm, and rejects whatever would read the buffer. */
  mayLackMemory(create: () => GPUBuffer): GPUBuffer {
    const { result, done } = this.attempt(create);
    const fault = done.then(() => undefined).catch((error: Error) => error);
    this.faults.set(result, fault);
    return result;
  }

  async requireMemory(buffers: GPUBuffer[]): Promise<void> {
    const fault = await this.faultOf(buffers);
    if (fault) throw fault;
  }

  /** Calls `work` now. An error that it causes on the GPU is fatal, unless one of its `buffers` lacks memory. */
  guard<T>(work: () => T, buffers: GPUBuffer[] = []): T {
    const { result, done } = this.attempt(work);
    const checked = done.catch(async (error) => {
      if (!(await this.faultOf(buffers))) this.fail(error);
    });
    this.lastCheck = Promise.all([this.lastCheck, checked]).then(() => {});
    return result;
  }

  submit(encode: (encoder: GPUCommandEncoder) => void, buffers: GPUBuffer[] = []): void {
    this.guard(() => {
      const encoder = this.gpu.createCommandEncoder();
      encode(encoder);
      this.gpu.queue.submit([encoder.finish()]);
    }, buffers);
  }

  /** Fills `target`, which is broken from then on if `source` is. */
  copy(source: GPUBuffer, target: GPUBuffer): void {
    this.submit((encoder) => encoder.copyBufferToBuffer(source, 0, target, 0, target.size), [source, target]);
    this.faults.set(target, this.faultOf([source, target]));
  }

  /** Rejects if anything so far has gone wrong. */
  async check(): Promise<void> {
    await this.lastCheck;
    if (this.failure) throw this.failure;
  }

  /** Copies `source` through `staging`, as of this call. */
  async download(source: GPUBuffer, staging: GPUBuffer): Promise<Float32Array> {
    this.copy(source, staging);
    const mapped = this.guard(
      () => staging.mapAsync(GPUMapMode.READ).catch((error: Error) => error),
      [staging],
    );
    const [refusal] = await Promise.all([mapped, this.check(), this.requireMemory([staging])]);
    // A valid buffer fails to map only when the device is gone, and `lost` may resolve later than this.
    if (refusal) this.fail(lost(refusal.message));
    if (this.failure) throw this.failure;
    const values = new Float32Array(staging.getMappedRange().slice(0));
    staging.unmap();
    return values;
  }

  async close(): Promise<void> {
    await Promise.allSettled([
      this.lastCheck,
      this.gpu.queue.onSubmittedWorkDone(),
      ...this.pipelines.values(),
    ]);
    this.pipelines.clear();
    this.buffers.clear();
    this.gpu.destroy();
  }

  private async faultOf(buffers: GPUBuffer[]): Promise<Error | undefined> {
    return (await Promise.all(buffers.map((buffer) => this.faults.get(buffer)))).find(Boolean);
  }

  private async createPipeline(code: string, label: string): Promise<GPUComputePipeline> {
    const { result: module, done } = this.attempt(() => this.gpu.createShaderModule({ code, label }));
    await done;
    return this.gpu.createComputePipelineAsync({ label, layout: "auto", compute: { module } });
  }

  private fail(error: Error): void {
    // Work may have been dropped, so only a new device can go on.
    const cause = "it ran out of memory; use a smaller batch, patch or network";
    this.failure ??= error instanceof OutOfMemoryError ? lost(cause) : error;
  }
}

export function requireFit(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  const [needed, allowed] = [bytes, limit].map((size) => Math.ceil(size / 2 ** 20));
  throw new OutOfMemoryError(
    `One tensor needs ${needed} MiB, but this GPU allows ${allowed} MiB. Use a smaller batch, patch or tile.`,
  );
}

const firstLine = (message: string) => message.trim().split("\n")[0].replace(/\.$/, "");

const lost = (cause: string) => new DeviceLostError(`The GPU device was lost (${firstLine(cause)}).`);

function describe(error: GPUError): Error {
  if (error instanceof GPUOutOfMemoryError) {
    return new OutOfMemoryError(
      "The GPU is out of memory. Use a smaller batch, patch or tile, or close other programs.",
    );
  }
  return new Error(`The GPU reported an error (${firstLine(error.message)}). Try the wasm backend.`, {
    cause: error.message,
  });
}
