import { OutOfMemoryError, type Program } from "../engine";
import { GpuArray } from "./array";
import type { Device } from "./device";
import type { Dispatch } from "./dispatch";
import type { Problem } from "./problems";
import { link } from "./program";
import { trace } from "./recording";
import { Specimen } from "./specimen";
import type { Variant } from "./variants";

/** Checks and times the variants of one problem on the device. */
export class Trial {
  private readonly specimen: Specimen;
  private linked?: { variant: Variant; program: Program };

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
    const program = await this.program(variant).catch((error) => {
      if (error instanceof OutOfMemoryError) throw error;
      return this.device.check();
    });
    return program ? this.specimen.isSolvedBy(program) : false;
  }

  async milliseconds(variant: Variant): Promise<number> {
    return this.specimen.milliseconds(await this.program(variant));
  }

  dispose(): void {
    this.linked?.program.dispose();
    this.specimen.dispose();
  }

  /** Only one variant holds memory at a time. */
  private async program(variant: Variant): Promise<Program> {
    if (this.linked?.variant !== variant) {
      this.linked?.program.dispose();
      this.linked = undefined;
      this.linked = { variant, program: await link(this.device, this.trace(variant)) };
    }
    return this.linked.program;
  }

  private trace(variant: Variant): Dispatch[] {
    return trace(() => this.specimen.solve((a, b) => this.problem.record(variant, a, b)));
  }
}
