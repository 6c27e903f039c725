import type { Tensor } from "@tensorflow/tfjs-core";
import { sizeOf } from "../../models/parameters";
import type { DeviceArray, Engine, Program } from "../engine";
import type { Problem } from "./problems";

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

/** A problem with made-up operands, and a sample of the right answer, for checking and timing programs. */
export class Specimen {
  private readonly operands: DeviceArray[];
  private readonly result: DeviceArray;
  private readonly fence: DeviceArray;
  private readonly samples: { index: number; value: number; scale: number }[];

  constructor(
    memory: Pick<Engine, "allocate">,
    private readonly problem: Problem,
  ) {
    const [a, b] = problem.shapes.map((shape, operand) => noise(sizeOf(shape), operand + 1));
    const size = sizeOf(problem.resultShape);
    this.operands = [a, b].map((values) => {
      const array = memory.allocate(values.length);
      array.write(values);
      return array;
    });
    this.result = memory.allocate(size);
    this.fence = memory.allocate(1);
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

  /** Inside a program. */
  solve<T extends Tensor>(kernel: (a: T, b: T) => Tensor): void {
    const [a, b] = this.operands.map((array, operand) => array.load<T>(this.problem.shapes[operand]));
    this.result.store(kernel(a, b));
  }

  async isSolvedBy(program: Program): Promise<boolean> {
    this.result.write(new Float32Array(this.result.length).fill(Number.NaN));
    program.run();
    const values = await this.result.read();
    const close = this.samples.every(
      ({ index, value, scale }) => Math.abs(values[index] - value) <= TOLERANCE * scale,
    );
    return close && !values.includes(Number.NaN);
  }

  /** For one run. It is the least of several tries, since other programs can only add to a time. */
  async milliseconds(program: Program): Promise<number> {
    let least = Number.POSITIVE_INFINITY;
    for (let runs = 1, tries = 1; ; tries++) {
      const start = performance.now();
      for (let run = 0; run < runs; run++) program.run();
      await this.fence.read();
      const elapsed = performance.now() - start;
      least = Math.min(least, elapsed / runs);
      if (elapsed < TIMED_MILLISECONDS) runs *= 4;
      else if (tries > 1) return least;
    }
  }

  dispose(): void {
    for (const array of [...this.operands, this.result, this.fence]) array.dispose();
  }
}
