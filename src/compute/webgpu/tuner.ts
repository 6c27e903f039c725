import type { CompileOptions, KernelChoices, TuningStore } from "../engine";
import type { Device } from "./device";
import type { Problem } from "./problems";
import { tilings } from "./shaders/gemm";
import { Trial } from "./trial";
import type { Method, TilingName, Variant } from "./variants";

/** Raise it when a variant changes, so that stored choices are checked and timed again. */
const KERNELS_VERSION = 4;
/** Once a program has taken this long to tune, its other problems get the first variant that is correct. */
const TIMING_BUDGET_MILLISECONDS = 6000;
/** Below this a software adapter takes longer to compile a wide kernel than it will ever save. */
const WIDE_FROM_MULTIPLICATIONS = 2 ** 22;

/**
 * Chooses a variant for each problem: the fastest that computes it correctly on this adapter. On a software
 * adapter, timing takes long and mostly measures other programs, so the first correct variant is taken.
 */
export class Tuner {
  private constructor(
    private readonly device: Device,
    private readonly hardware: boolean,
    private readonly known: KernelChoices,
    private readonly remember: () => Promise<void> | undefined,
  ) {}

  static async open(device: Device, adapter: string, hardware: boolean, store?: TuningStore): Promise<Tuner> {
    const key = `${adapter}, kernels ${KERNELS_VERSION}`;
    const known = { ...(await store?.load(key)) };
    return new Tuner(device, hardware, known, () => store?.save(key, { ...known }));
  }

  /** The likeliest to be fastest first. */
  candidates(problem: Problem): Variant[] {
    const methods: Method[] = ["direct"];
    if (problem.winograd?.mayPay && this.canRun("winograd/wide", problem)) methods.unshift("winograd");
    const onSoftware: TilingName[] =
      problem.multiplications < WIDE_FROM_MULTIPLICATIONS ? ["narrow", "wide"] : ["wide", "narrow"];
    const names: TilingName[] = this.hardware ? ["staged", "stagedLarge", "narrow"] : onSoftware;
    return methods.flatMap((method) => names.map((name) => `${method}/${name}` as const));
  }

  /** The choice that `choices` or this adapter has for a problem. It is then entered in `choices`. */
  recall(problem: Problem, choices: KernelChoices = {}): Variant | undefined {
    const key = this.keyOf(problem);
    const variant = [choices[key], this.known[key]].find((name) => this.canRun(name, problem));
    if (variant) choices[key] = variant;
    return variant;
  }

  async tune(problems: readonly Problem[], onTuning: CompileOptions["onTuning"]): Promise<void> {
    const kinds = this.heaviestFirst(problems);
    const deadline = performance.now() + TIMING_BUDGET_MILLISECONDS;
    for (const [done, problem] of kinds.entries()) {
      onTuning?.(done, kinds.length);
      const timed = this.hardware && performance.now() < deadline;
      this.known[this.keyOf(problem)] = await this.choose(problem, timed);
    }
    onTuning?.(kinds.length, kinds.length);
    await this.remember();
  }

  /** One problem of each kind, so ordered that the budget goes to those that take most of the program's time. */
  private heaviestFirst(problems: readonly Problem[]): Problem[] {
    const kinds = new Map<string, { problem: Problem; work: number }>();
    for (const problem of problems) {
      const key = this.keyOf(problem);
      kinds.set(key, { problem, work: (kinds.get(key)?.work ?? 0) + problem.multiplications });
    }
    return [...kinds.values()].sort((a, b) => b.work - a.work).map(({ problem }) => problem);
  }

  private async choose(problem: Problem, timed: boolean): Promise<Variant> {
    const trial = new Trial(this.device, problem);
    const candidates = this.candidates(problem);
    try {
      for (const variant of timed ? await trial.fastestFirst(candidates) : candidates) {
        if (await trial.isCorrect(variant)) return variant;
      }
    } finally {
      trial.dispose();
    }
    throw new Error(
      `No kernel computes "${problem.key}" correctly on this GPU. Update its driver, or use the wasm backend.`,
    );
  }

  /** A problem too large for Winograd's buffers must not overrule the choice for one that is a little smaller. */
  private keyOf(problem: Problem): string {
    return problem.winograd && !this.canRun("winograd/wide", problem) ? `${problem.key} large` : problem.key;
  }

  private canRun(name: string | undefined, { winograd }: Problem): name is Variant {
    const [method, tiling] = name?.split("/") ?? [];
    const fits =
      winograd !== undefined && winograd.largestBytes <= this.device.gpu.limits.maxStorageBufferBindingSize;
    return Object.hasOwn(tilings, tiling) && (method === "direct" || (method === "winograd" && fits));
  }
}
