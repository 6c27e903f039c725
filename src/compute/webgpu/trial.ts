import { sizeOf } from "../../models/parameters";
import { OutOfMemoryError, type Program } from "../engine";
import { GpuArray } from "./array";
import type { Device } from "./device";
import type { Dispatch } from "./dispatch";
import type { Problem } from "./problems";
import { link } from "./program";
import { trace } from "./recording";
import type { Variant } from "./variants";

const CHECKED_ELEMENTS = 24;
/** Of the products' root sum of squares. Winograd's rounding stays far below; one wrong product lies far above. */
const TOLERANCE = 5e-4;
/** Long enough to drown the wait for a read, which takes a few milliseconds in a browser. */
const TIMED_MILLISECONDS = 12;
const GOLDEN_RATIO = 0.618_033_988_75;

/** Values in ±0.5 with no short period. */
function noise(length: number, seed: number): Float32Array {
  const values = new Float32Array(length);
  for (let index = 0, state = seed; index < length; index++) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    values[index] = state / 2 ** 32;
  }
  return values;
}

/** One problem on the device with made-up operands, for checking and timing its variants. */
export class Trial {
  private readonly operands: GpuArray[];
  private readonly result: GpuArray;
  private readonly fence: GpuArray;
  private readonly samples: { index: number; value: number; scale: number }[];
  private linked?: { variant: Variant; program: Program };

  constructor(
    private readonly device: Device,
    private readonly problem: Problem,
  ) {
    const [a, b] = problem.shapes.map((shape, operand) => noise(sizeOf(shape), operand + 1));
    const size = sizeOf(problem.resultShape);
    this.operands = [a, b].map((values) => {
      const array = new GpuArray(device, values.length);
      array.write(values);
      return array;
    });
    this.result = new GpuArray(device, size);
    this.fence = new GpuArray(device, 1);
    const spread = Array.from({ length: CHECKED_ELEMENTS }, (_, n) =>
      Math.floor(((n * GOLDEN_RATIO) % 1) * size),
    );
    this.samples = [...spread, size - 1].map((index) => {
      let [value, squares] = [0, 0];
      problem.products(index, (i, j) => {
        value += a[i] * b[j];
        squares += (a[i] * b[j]) ** 2;
      });
      return { index, value, scale: Math.max(Math.sqrt(squares), 0.25) };
    });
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
    if (!program) return false;
    this.result.write(new Float32Array(this.result.length).fill(Number.NaN));
    program.run();
    const values = await this.result.read();
    const close = this.samples.every(
      ({ index, value, scale }) => Math.abs(values[index] - value) <= TOLERANCE * scale,
    );
    return close && !values.includes(Number.NaN);
  }

  /** For one run. */
  async milliseconds(variant: Variant): Promise<number> {
    const program = await this.program(variant);
    for (let runs = 1; ; runs *= 4) {
      const start = performance.now();
      for (let run = 0; run < runs; run++) program.run();
      await this.fence.read();
      const elapsed = performance.now() - start;
      if (elapsed >= TIMED_MILLISECONDS) return elapsed / runs;
    }
  }

  dispose(): void {
    this.linked?.program.dispose();
    for (const array of [...this.operands, this.result, this.fence]) array.dispose();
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
    return trace(() => {
      const [a, b] = this.operands.map((array, operand) => array.load(this.problem.shapes[operand]));
      this.result.store(this.problem.record(variant, a, b));
    });
  }
}
