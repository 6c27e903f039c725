import type { Device } from "./device";

/** One for each training step in flight, and one to fill. */
const MAX_STAGING_BUFFERS = 3;

/**
 * Fills one large buffer again and again. `writeBuffer` would get fresh memory from the driver each time, which
 * takes longer than a fast GPU's whole step, so this keeps staging buffers and maps each again after use.
 */
export class Uploads {
  private readonly all = new Set<GPUBuffer>();
  private readonly mapped: GPUBuffer[] = [];
  private isFirst = true;

  constructor(
    private readonly device: Device,
    private readonly target: GPUBuffer,
  ) {}

  /** False if no staging buffer is ready. */
  tryWrite(values: Float32Array): boolean {
    const staging = this.mapped.pop();
    if (!staging) {
      // Most arrays are written only once.
      if (!this.isFirst && this.all.size < MAX_STAGING_BUFFERS) this.grow();
      this.isFirst = false;
      return false;
    }
    const { device, target } = this;
    try {
      new Float32Array(staging.getMappedRange()).set(values);
    } catch {
      // A device that is gone has unmapped it, and the next read says so.
      return false;
    }
    staging.unmap();
    device.submit((encoder) => encoder.copyBufferToBuffer(staging, 0, target, 0, target.size), [target]);
    this.map(staging);
    return true;
  }

  dispose(): void {
    for (const staging of this.all) staging.destroy();
  }

  private grow(): void {
    const { device, target } = this;
    const usage = GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC;
    const staging = device.mayLackMemory(() => device.gpu.createBuffer({ size: target.size, usage }));
    this.all.add(staging);
    this.map(staging);
  }

  private map(staging: GPUBuffer): void {
    const { result, done } = this.device.attempt(() => staging.mapAsync(GPUMapMode.WRITE));
    Promise.all([result, done]).then(
      () => this.mapped.push(staging),
      () => staging.destroy(),
    );
  }
}
