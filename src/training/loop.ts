// The training loop of one stage.
import { previewBatch } from "../augment/preview";
import { type Backend, DeviceLostError, OutOfMemoryError } from "../compute/engine";
import { type Batch, DatasetError } from "../datasets/dataset";
import type { PatchPool } from "../datasets/pool";
import { lastStepOf, type Stage } from "../recipe/stages";
import type { RunTensors } from "./checkpoint";
import { addLoss } from "./curves";
import { keepToHours } from "./ending";
import { isValidationStep, VALIDATION_SHARE } from "./live-set";
import { Every, Pace } from "./pace";
import type { RunRecord } from "./run-record";
import type { RunOptions } from "./run-types";
import type { Stepper } from "./stepper";
import type { Validator } from "./validator";
import { checkCollapse, checkFinite, collapseLevels, divergence, type Levels, LossWatch } from "./watchdog";

interface StageParts {
  backend: Backend;
  record: RunRecord;
  stage: Stage;
  pool: PatchPool;
  stepper: Stepper;
  validator?: Validator;
  previews?: boolean;
}

/** Enough to keep the device busy, and few enough that Pause answers at once. */
const STEPS_IN_FLIGHT = 2;

/** Trains until the stage ends, the run pauses or its stages are planned anew, and then saves. */
export function trainSteps(parts: StageParts, options: RunOptions): Promise<void> {
  return new Loop(parts, options).run();
}

class Loop {
  private readonly inFlight: { step: number; loss: Promise<number> }[] = [];
  private readonly pace = new Pace();
  private readonly timers = {
    pause: new Every(100),
    progress: new Every(250, true),
    summary: new Every(1000),
    batch: new Every(1000, true),
  };
  private readonly began = performance.now();
  private readonly lossWatch: LossWatch;
  private batch?: Batch;
  private validationMilliseconds = 0;

  constructor(
    private readonly parts: StageParts,
    private readonly options: RunOptions,
  ) {
    this.lossWatch = new LossWatch(parts.record.state.recipe.loss);
  }

  async run(): Promise<void> {
    const { backend, record, stage } = this.parts;
    const { state } = record;
    const { signal, stopAt = Number.POSITIVE_INFINITY } = this.options;
    const firstStep = state.step;
    const plannedSteps = state.recipe.steps;
    const end = () => Math.min(stage.end, lastStepOf(state.recipe));
    // Leaving takes a save, so a new plan waits for a spike of the loss to pass.
    const isReplanned = () => state.recipe.steps !== plannedSteps && !this.lossWatch.hasExploded;

    try {
      while (state.step < Math.min(end(), stopAt) && !signal?.aborted && !isReplanned()) {
        await this.issueStep();
        await this.collectLosses(STEPS_IN_FLIGHT - 1);
        if (state.step === end() || this.validationIsDue()) await this.validate();
        if (record.saveIsDue()) await this.saveUnlessCollapsed();
        this.report();
        // On WASM nothing above waits for a real task, so messages such as Pause would never arrive.
        if (this.timers.pause.due()) await new Promise((resolve) => setTimeout(resolve));
      }
    } catch (error) {
      if (state.step === firstStep) throw error;
      // Another program may have taken the GPU's memory. From its checkpoint, the run splits its batch anew.
      if (error instanceof OutOfMemoryError && backend === "webgpu")
        throw new DeviceLostError(error.message, { cause: error });
      // A file that has gone or changed takes nothing from the steps so far.
      if (error instanceof DatasetError) await this.saveOnLeaving(state.step >= end());
      throw error;
    }
    if (state.step > firstStep) await this.saveOnLeaving(state.step >= end());
  }

  private async saveOnLeaving(stageIsOver: boolean): Promise<void> {
    const { record } = this.parts;
    const tensors = await this.tensorsUnless("ruined");
    if (!tensors) throw divergence("The run has collapsed", record.state.step);
    if (!stageIsOver) return void (await record.save(tensors));
    // The next stage starts from the model, with a fresh optimiser.
    const { averageWeights, weights, discriminator } = tensors;
    const forgotten = { averageWeights: undefined, optimizerState: undefined, discriminatorState: undefined };
    await record.save({ ...forgotten, weights: averageWeights ?? weights, discriminator });
  }

  private async issueStep(): Promise<void> {
    const { record, pool, stepper, validator, previews } = this.parts;
    const { state } = record;
    if (!stepper.holdsPass) validator?.release();
    this.batch = await pool.batch(state.step, this.batch);
    record.nextStep = state.step + 1;
    const { plan, patches, loss } = await stepper.step(this.batch, state.step, state.recipe);
    state.step++;
    state.final = undefined;
    // A failure is reported when the loss is collected, which an earlier failure may prevent.
    loss.catch(() => {});
    this.inFlight.push({ step: state.step, loss });
    if (previews && this.timers.batch.due()) {
      record.emit({ kind: "batch", step: state.step, preview: previewBatch(patches, plan) });
    }
  }

  private async collectLosses(leaveInFlight: number): Promise<void> {
    for (const { step, loss } of this.inFlight.splice(0, this.inFlight.length - leaveInFlight)) {
      const value = await loss;
      this.lossWatch.check(value, step);
      addLoss(this.parts.record.state.curves.loss, step, value);
    }
  }

  /** For work between steps. Where it does not fit beside the gradient pass, the two take turns. */
  private async withRoom<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      this.parts.stepper.dropPass();
      return work();
    }
  }

  /** The run goes on either way, and shows in time whether this was a dip. */
  private async saveUnlessCollapsed(): Promise<void> {
    const { record } = this.parts;
    const tensors = await this.tensorsUnless("doubtful");
    if (tensors) await record.save(tensors);
    else record.answerWaiting();
  }

  /** The curve may not show a collapse yet, so the weights are scored here. */
  private async tensorsUnless(unfit: keyof Levels): Promise<RunTensors | undefined> {
    const { record, stepper, validator } = this.parts;
    const { state } = record;
    await this.collectLosses(0);
    if (this.lossWatch.hasExploded) return undefined;
    const tensors = await this.withRoom(() => stepper.readTensors());
    checkFinite({ ...tensors, step: state.step });
    const level = collapseLevels(state)?.[unfit];
    if (!validator || level === undefined) return tensors;
    const latest = state.curves.validation.at(-1);
    const score = () => validator.scoreLive(tensors.averageWeights ?? tensors.weights);
    const { psnr } = latest?.step === state.step ? latest : (await this.withRoom(score)).scores;
    return psnr < level ? undefined : tensors;
  }

  /** On a fast GPU even the small live set can outweigh the steps, and then some points are left out. */
  private validationIsDue(): boolean {
    if (!isValidationStep(this.parts.record.state.step)) return false;
    const allowance = VALIDATION_SHARE * (performance.now() - this.began);
    return this.options.everyValidation === true || this.validationMilliseconds <= allowance;
  }

  private async validate(): Promise<void> {
    const { record, stepper, validator, previews } = this.parts;
    if (!validator) return;
    const { state } = record;
    const { step } = state;
    await this.collectLosses(0);
    const began = performance.now();
    const weights = await this.withRoom(() => stepper.readModelWeights());
    checkFinite({ weights, step });
    const warm = validator.isWarm;
    const { scores, live } = await this.withRoom(() => validator.scoreLive(weights));
    // The live set changes with the planned steps, or when a picture is lost, and then the old best says nothing.
    const baselineMoved = Math.abs(live.baseline.psnr - (state.curves.live ?? live).baseline.psnr) > 1e-3;
    state.curves.live = live;
    state.curves.validation.push({ step, ...scores });
    if (!state.best || baselineMoved || scores.psnr > state.best.psnr) {
      state.best = { step, ...scores };
      state.bestWeights = weights;
    }
    record.emitSummary();
    checkCollapse(state);
    const preview = previews && (await this.withRoom(() => validator.preview(weights)));
    if (preview) record.emit({ kind: "preview", step, preview });
    // The first one also decodes and compiles, which says nothing about the next.
    if (warm) this.validationMilliseconds += performance.now() - began;
  }

  private report(): void {
    const { record, stage } = this.parts;
    const { state } = record;
    if (this.timers.summary.due()) record.emitSummary();
    if (!this.timers.progress.due()) return;
    record.tick();
    const stepsPerSecond = this.pace.stepsPerSecond(state.step);
    record.changeRecipe(keepToHours(state, stepsPerSecond));
    const { step, recipe, seconds } = state;
    const steps = lastStepOf(recipe);
    const byClock = recipe.hours === undefined ? Number.POSITIVE_INFINITY : 3600 * recipe.hours - seconds;
    const secondsLeft = Math.max(0, Math.min((steps - step) / stepsPerSecond || 0, byClock));
    record.emit({ kind: "progress", stage: stage.title, step, steps, stepsPerSecond, secondsLeft });
  }
}
