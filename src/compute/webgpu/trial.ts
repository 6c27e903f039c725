import { OutOfMemoryError } from "../engine";
import { GpuArray } from "./array";
import type { Device } from "./device";
import type { Dispatch } from "./dispatch";
import type { Problem } from "./problems";
import { link } from "./program";
import { trace } from "./recording";
import { Specimen } from "./specimen";
import type { Variant } from "./variants";

/** On a fast GPU a submit costs more than a small kernel, so a timed submit holds several copies. */
const MULTIPLICATIONS_PER_SUBMIT = 1e9;
const MAX_COPIES = 16;

/** Checks and times the variants of one problem on the device. */
export class Trial {
  private readonly specimen: Specimen;

  constructor(
    private readonly device: Device,
    private readonly problem: Problem,
  ) {
    this.specimen = new Specimen({ allocate: (length) => new GpuArray(device, length) }, problem);
  }

  /** Lets the driver compile on all its threads at once. */
  async precompile(variants: readonly Variant[]): Promise<void> {
    const dispatches = variants.flatMap((variant) => this.trace(variant)).filter(({ isCopy }) => !isCopy);
    await Promise.allSettled(dispatches.map(({ code, name }) => this.device.pipeline(code, name)));
  }

  /** False also for a variant that this device cannot compile. */
  async isCorrect(variant: Variant): Promise<boolean> {
    const program = await link(this.device, this.trace(variant)).catch((error) => {
      if (error instanceof OutOfMemoryError) throw error;
      return this.device.check();
    });
    return program ? this.specimen.isSolvedBy(program).finally(program.dispose) : false;
  }

  async milliseconds(variant: Variant): Promise<number> {
    const copies = Math.min(Math.ceil(MULTIPLICATIONS_PER_SUBMIT / this.problem.multiplications), MAX_COPIES);
    const program = await link(this.device, Array.from({ length: copies }, () => this.trace(variant)).flat());
    return (await this.specimen.milliseconds(program).finally(program.dispose)) / copies;
  }

  dispose(): void {
    this.specimen.dispose();
  }

  private trace(variant: Variant): Dispatch[] {
    return trace(() => this.specimen.solve((a, b) => this.problem.record(variant, a, b)));
  }
}
