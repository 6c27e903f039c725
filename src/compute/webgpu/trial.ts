import { OutOfMemoryError, type Program } from "../engine";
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

  /** Leaves out those that this device cannot compile. None is checked, which for a large problem takes longer. */
  async fastestFirst(variants: readonly Variant[]): Promise<Variant[]> {
    await this.precompile(variants);
    const copies = Math.min(Math.ceil(MULTIPLICATIONS_PER_SUBMIT / this.problem.multiplications), MAX_COPIES);
    const times: { variant: Variant; time: number }[] = [];
    for (const variant of variants) {
      const program = await this.link(variant, copies);
      if (!program) continue;
      times.push({ variant, time: await this.specimen.milliseconds(program).finally(program.dispose) });
    }
    return times.sort((a, b) => a.time - b.time).map(({ variant }) => variant);
  }

  /** False also for a variant that this device cannot compile. */
  async isCorrect(variant: Variant): Promise<boolean> {
    const program = await this.link(variant, 1);
    return program ? this.specimen.isSolvedBy(program).finally(program.dispose) : false;
  }

  dispose(): void {
    this.specimen.dispose();
  }

  /** Lets the driver compile on all its threads at once. */
  private async precompile(variants: readonly Variant[]): Promise<void> {
    const dispatches = variants.flatMap((variant) => this.trace(variant)).filter(({ isCopy }) => !isCopy);
    await Promise.allSettled(dispatches.map(({ code, name }) => this.device.pipeline(code, name)));
  }

  private async link(variant: Variant, copies: number): Promise<Program | undefined> {
    const dispatches = Array.from({ length: copies }, () => this.trace(variant)).flat();
    try {
      return await link(this.device, dispatches);
    } catch (error) {
      if (error instanceof OutOfMemoryError) throw error;
      await this.device.check();
      return undefined;
    }
  }

  private trace(variant: Variant): Dispatch[] {
    return trace(() => this.specimen.solve((a, b) => this.problem.record(variant, a, b)));
  }
}
