import type { Recipe } from "../recipe/schema";
import { type Checkpoint, type RunTensors, summarise } from "./checkpoint";
import { Every } from "./pace";
import type { RunContext, RunEvent } from "./run-types";

/** The most work that a crash can cost, but for the save itself. */
const SAVE_MILLISECONDS = 30_000;

/** A run's checkpoint while it changes: it keeps the clock, saves, and tells the host. */
export class RunRecord {
  /** Its tensors are as of the last save; while a stage trains, the current ones are on the device. */
  readonly state: Checkpoint;
  /** The first update whose batch has not been planned yet. */
  nextStep: number;
  private clock = performance.now();
  private readonly saveTimer = new Every(SAVE_MILLISECONDS);
  private saved: Checkpoint;
  private waiting: ((checkpoint: Checkpoint) => void)[] | undefined = [];

  constructor(
    checkpoint: Checkpoint,
    private readonly host: Pick<RunContext, "save" | "onEvent">,
  ) {
    this.saved = checkpoint;
    this.state = copyOf(checkpoint);
    this.nextStep = checkpoint.step;
  }

  emit(event: RunEvent): void {
    this.host.onEvent?.(event);
  }

  emitSummary(): void {
    this.emit({ kind: "summary", summary: structuredClone(summarise(this.state)) });
  }

  changeRecipe(recipe: Recipe): void {
    if (recipe === this.state.recipe) return;
    this.state.recipe = recipe;
    this.emitSummary();
  }

  tick(): void {
    const now = performance.now();
    this.state.seconds += (now - this.clock) / 1000;
    this.clock = now;
  }

  saveIsDue(): boolean {
    return Boolean(this.waiting?.length) || this.saveTimer.due();
  }

  /** Resolves with the next checkpoint that is saved or, once the run has ended, with the last. */
  requestSave(): Promise<Checkpoint> {
    const { waiting } = this;
    return waiting ? new Promise((resolve) => waiting.push(resolve)) : Promise.resolve(this.saved);
  }

  /** `tensors` replace the state's first. */
  async save(tensors?: RunTensors): Promise<Checkpoint> {
    this.tick();
    Object.assign(this.state, tensors);
    // Kept even if the store refuses it, so that the host can still offer it as a download.
    this.saved = copyOf(this.state);
    await this.host.save(this.saved);
    this.emitSummary();
    this.emit({ kind: "saved", step: this.saved.step });
    this.answerWaiting();
    return this.saved;
  }

  close(): void {
    this.answerWaiting();
    this.waiting = undefined;
  }

  /** With the last checkpoint that was saved. */
  answerWaiting(): void {
    for (const resolve of this.waiting?.splice(0) ?? []) resolve(this.saved);
  }
}

/** Tensors are replaced, never changed, so copies share them. */
const copyOf = (checkpoint: Checkpoint): Checkpoint => ({
  ...checkpoint,
  curves: structuredClone(checkpoint.curves),
  kernels: { ...checkpoint.kernels },
});
