import type { CompileOptions } from "../compute/engine";
import { PatchPool } from "../datasets/pool";
import { NotFiniteError } from "../image/floats";
import { loadPerceptualNetwork } from "../metrics/perceptual";
import { withAugmentFrom } from "../recipe/augment-choice";
import type { Augment } from "../recipe/augment-schema";
import { lastStepOf, MAPPING_TITLE, type Stage, stagesOf } from "../recipe/stages";
import { UncertaintyMapper } from "../uncertainty/monte-carlo";
import { type Checkpoint, isFinished } from "./checkpoint";
import { finishingFrom } from "./ending";
import { frozenItems } from "./frozen-items";
import { guideReader, storeGuide } from "./guide-maps";
import { trainSteps } from "./loop";
import { modelOf } from "./model-of";
import type { RunSets } from "./run-items";
import { RunRecord } from "./run-record";
import type { RunContext, RunOptions } from "./run-types";
import { startingWeights } from "./start";
import { Stepper, type StepperOptions } from "./stepper";
import { Validator } from "./validator";
import { divergence } from "./watchdog";

/** Takes a checkpoint through the rest of its stages. A paused run goes on in a new `Run`. */
export class Run {
  private readonly record: RunRecord;
  private readonly pictures: RunSets;

  constructor(
    checkpoint: Checkpoint,
    private readonly context: RunContext,
  ) {
    this.record = new RunRecord(checkpoint, context);
    this.pictures = frozenItems(checkpoint, context.data);
  }

  /** Resolves, once it is saved, with the checkpoint at which the run finished or paused. */
  async train(options: RunOptions = {}): Promise<Checkpoint> {
    const { record, context } = this;
    const { signal, stopAt = Number.POSITIVE_INFINITY } = options;
    const { perceptual, backbone } = record.state.recipe.loss;
    const judge = perceptual > 0 ? await loadPerceptualNetwork(backbone, context.addOns) : undefined;
    try {
      while (!signal?.aborted && !isFinished(record.state) && record.state.step < stopAt) {
        const stage = stagesOf(record.state.recipe).find(({ end }) => record.state.step < end) as Stage;
        if (stage.guide === "uncertainty") await this.mapPictures(signal);
        await this.trainStage(stage, judge, options);
      }
      if (!signal?.aborted) await this.score(signal);
    } catch (error) {
      if (error instanceof NotFiniteError)
        throw divergence("The output is no longer finite", record.state.step);
      if (!signal?.aborted || error !== signal.reason) throw error;
    } finally {
      record.close();
    }
    return record.save();
  }

  /** Takes effect at the next step, and is logged in the recipe so that the run can be replayed. */
  setAugment(augment: Augment): void {
    const { recipe } = this.record.state;
    this.record.changeRecipe(withAugmentFrom(recipe, this.record.nextStep, augment));
  }

  /** Ends the run after a short decay of its rates. */
  finishNow(): void {
    this.record.changeRecipe(finishingFrom(this.record.state.recipe, this.record.nextStep));
  }

  /** Saves between two steps, without pausing. */
  save(): Promise<Checkpoint> {
    return this.record.requestSave();
  }

  private async trainStage(stage: Stage, perceptual: StepperOptions["perceptual"], options: RunOptions) {
    const { record, context, pictures } = this;
    const { state } = record;
    if (state.spec.scale !== stage.scale) {
      state.spec = { ...state.spec, scale: stage.scale };
      state.weights = startingWeights(state.spec, state.recipe.seed, state.weights);
      state.optimizerState = state.averageWeights = undefined;
    }
    const { recipe } = state;
    const guide = stage.guide === "uncertainty" ? guideReader(pictures.train, context.maps) : undefined;
    const owned: { dispose(): void }[] = [];
    const own = <Resource extends { dispose(): void }>(resource: Resource) => {
      owned.push(resource);
      return resource;
    };
    try {
      const { data, items } = pictures.train;
      const pool = own(new PatchPool(data, items, { ...recipe, scale: stage.scale }, { guide }));
      const stepper = own(
        new Stepper(context.engine, recipe, stage, state, { ...this.compiling(), perceptual }),
      );
      const validates = stage.scale === recipe.scale && pictures.validation.items.length > 0;
      const validator = validates ? own(this.openValidator()) : undefined;
      const { engine, previews } = context;
      await trainSteps(
        { backend: engine.info.backend, record, stage, pool, stepper, validator, previews },
        options,
      );
    } finally {
      for (const resource of owned) resource.dispose();
    }
  }

  /** EU-DC's stage 2. It holds one picture at a time, and goes on from the last map that was saved. */
  private async mapPictures(signal?: AbortSignal): Promise<void> {
    const { record, context } = this;
    const { state } = record;
    const { train } = this.pictures;
    const total = train.items.length;
    if (state.mapped === total) return;
    const mapper = new UncertaintyMapper(context.engine, state, { choices: state.kernels });
    try {
      for (; state.mapped < total; state.mapped++) {
        record.emit({ kind: "busy", activity: MAPPING_TITLE, done: state.mapped, total });
        if (record.saveIsDue()) await record.save();
        signal?.throwIfAborted();
        await storeGuide(mapper, train, state.mapped, state.recipe, { maps: context.maps, signal });
      }
    } finally {
      mapper.dispose();
    }
  }

  private async score(signal?: AbortSignal): Promise<void> {
    const { record } = this;
    const { state } = record;
    const pretraining = state.spec.scale !== state.recipe.scale;
    if (state.final || pretraining || this.pictures.validation.items.length === 0) return;
    const validator = this.openValidator();
    const onProgress = (done: number, total: number) =>
      record.emit({ kind: "busy", activity: "Scoring whole pictures", done, total });
    try {
      onProgress(0, 1);
      const final = await validator.scoreWhole(state, { signal, onProgress });
      if (state.step === lastStepOf(state.recipe)) {
        Object.assign(state, await validator.calibrate(modelOf(state, "last").weights));
      }
      state.final = final;
    } finally {
      validator.dispose();
    }
  }

  private openValidator(): Validator {
    const { state } = this.record;
    const model = modelOf(state, "last");
    return new Validator(this.context.engine, this.pictures.validation, state.recipe, model, state.kernels);
  }

  private compiling(): CompileOptions {
    return {
      choices: this.record.state.kernels,
      onTuning: (done, total) => this.record.emit({ kind: "busy", activity: "Tuning kernels", done, total }),
    };
  }
}
