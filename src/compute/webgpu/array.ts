import type * as tf from "@tensorflow/tfjs-core";
import { sizeOf } from "../../models/parameters";
import { ALIGNMENT, type DeviceArray } from "../engine";
import { kernels } from "../kernels";
import { stridesOf } from "../rearrange";
import type { Device } from "./device";
import { recording } from "./recording";
import { copyShader } from "./shaders/moves";

/** Larger arrays, such as a big network's weights, are read too rarely to keep a second copy's worth of memory. */
const MAX_KEPT_STAGING_BYTES = 2 ** 24;

export class GpuArray implements DeviceArray {
  private readonly buffer: GPUBuffer;
  private readonly idleStaging: GPUBuffer[] = [];
  private disposed = false;

  constructor(
    private readonly device: Device,
    readonly length: number,
  ) {
    this.buffer = device.mayLackMemory(() => device.createBuffer(4 * length));
  }

  write(values: Float32Array, offset = 0): void {
    this.requireInside(offset, values.length);
    this.device.guard(
      () => this.device.gpu.queue.writeBuffer(this.buffer, 4 * offset, values),
      [this.buffer],
    );
  }

  copy(source: this): void {
    this.device.copy(source.buffer, this.buffer);
  }

  async read(): Promise<Float32Array> {
    const { device, buffer } = this;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const staging =
      this.idleStaging.pop() ??
      device.mayLackMemory(() => device.gpu.createBuffer({ size: buffer.size, usage }));
    const values = await device.download(buffer, staging).catch((error) => {
      staging.destroy();
      throw error;
    });
    if (this.disposed || staging.size > MAX_KEPT_STAGING_BYTES) staging.destroy();
    else this.idleStaging.push(staging);
    return values;
  }

  load<T extends tf.Tensor>(shape: readonly number[], offset = 0): T {
    const size = sizeOf(shape);
    this.requireInside(offset, size);
    const lead = offset % ALIGNMENT;
    if (lead === 0) return recording().window(this.buffer, shape, offset);
    const wider = this.load([lead + size], offset - lead);
    return kernels().gather(wider, { sides: shape, strides: stridesOf(shape), offset: lead }) as T;
  }

  store(tensor: tf.Tensor, offset = 0): void {
    const record = recording();
    const lead = offset % ALIGNMENT;
    // No dispatch may both read and write this buffer.
    const isOwn = record.view(tensor).region.home?.buffer === this.buffer;
    const source = isOwn ? kernels().gather(tensor, { sides: [tensor.size], strides: [1] }) : tensor;
    const target = this.load([lead + tensor.size], offset - lead);
    record.launch(copyShader(record.view(source), record.view(target), lead), lead === 0);
  }

  dispose(): void {
    this.disposed = true;
    this.device.destroyBuffer(this.buffer);
    for (const staging of this.idleStaging.splice(0)) staging.destroy();
  }

  private requireInside(offset: number, count: number): void {
    if (offset + count > this.length) {
      throw new RangeError(`${count} values at ${offset} do not fit a device array of ${this.length}.`);
    }
  }
}
