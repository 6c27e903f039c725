import type { Engine, KernelChoices } from "../compute/engine";
import type { Pair } from "../datasets/dataset";
import { Upscaler } from "../inference/upscaler";
import { bicubic, type EvaluationOptions, evaluatePairs, type Restorer } from "../metrics/evaluate";
import { type Protocol, resolveProtocol } from "../metrics/protocol";
import type { Weights } from "../models/parameters";
import type { Model } from "../models/spec";
import { hasBranches } from "../recipe/parse";
import type { Recipe } from "../recipe/schema";
import { calibrate } from "../uncertainty/calibration";
import { UncertaintyMapper } from "../uncertainty/monte-carlo";
import type { Checkpoint, Curves, Scores } from "./checkpoint";
import { chooseGateThreshold } from "./gate-threshold";
import { type LivePreview, livePreview } from "./live-preview";
import { calibrationPairs, cropSideAt, detailedCrop, loadLiveSet } from "./live-set";
import { modelOf } from "./model-of";
import { loadPairs, type PictureSet } from "./run-items";

type Watching = Pick<EvaluationOptions, "signal"> & { onProgress?(done: number, total: number): void };

/** Scores a run's weights: often on a small live set, and at the end on the whole pictures. */
export class Validator {
  private readonly protocol: Protocol;
  private readonly upscaler: Upscaler;
  private readonly mapper: UncertaintyMapper;
  private live?: { pairs: Pair[]; shown: Pair; description: NonNullable<Curves["live"]> };

  constructor(
    engine: Engine,
    private readonly set: PictureSet,
    private readonly recipe: Recipe,
    model: Model,
    choices: KernelChoices,
  ) {
    this.protocol = resolveProtocol(recipe.protocol, { ...recipe, layout: set.data.dataset.layout });
    this.upscaler = new Upscaler(engine, model, { choices });
    this.mapper = new UncertaintyMapper(engine, model, { choices });
  }

  /** Whether the live set is loaded and its programs are compiled. */
  get isWarm(): boolean {
    return this.live !== undefined;
  }

  async scoreLive(weights: Weights): Promise<{ scores: Scores; live: NonNullable<Curves["live"]> }> {
    const { pairs, description } = await this.liveSet();
    this.upscaler.setWeights(weights);
    return { scores: (await this.score(pairs, this.upscaler.restore)).scores, live: description };
  }

  async preview(weights: Weights): Promise<LivePreview> {
    this.upscaler.setWeights(weights);
    this.mapper.setWeights(weights);
    return livePreview((await this.liveSet()).shown, this.upscaler, this.mapper, hasBranches(this.recipe));
  }

  async scoreWhole(checkpoint: Checkpoint, { signal, onProgress }: Watching): Promise<Checkpoint["final"]> {
    const [last, best] = [modelOf(checkpoint, "last"), modelOf(checkpoint, "best")];
    const bestIsLast = best.training?.step === last.training?.step;
    const total = (bestIsLast ? 2 : 3) * this.set.items.length;
    let done = 0;
    const scoreWith = (model?: Model) => {
      if (model) this.upscaler.setWeights(model.weights);
      const restore: Restorer = model
        ? (input, size) => this.upscaler.restore(input, size, { signal })
        : bicubic;
      const watching = { signal, onProgress: () => onProgress?.(++done, total) };
      return this.score(loadPairs(this.set, this.recipe), restore, watching);
    };
    const { scores, protocol } = await scoreWith(last);
    return {
      last: scores,
      best: bestIsLast ? scores : (await scoreWith(best)).scores,
      baseline: (await scoreWith()).scores,
      protocol,
    };
  }

  /** Relates the model's uncertainty to its true error, and sets its gate, on a few validation pictures. */
  async calibrate(weights: Weights): Promise<Pick<Checkpoint, "calibration" | "gateThreshold">> {
    const { mapper, set, recipe, protocol } = this;
    mapper.setWeights(weights);
    return {
      calibration: await calibrate(mapper, calibrationPairs(set, recipe)),
      gateThreshold: hasBranches(recipe)
        ? await chooseGateThreshold(mapper, set, recipe, protocol)
        : undefined,
    };
  }

  release(): void {
    this.upscaler.release();
    this.mapper.release();
  }

  dispose(): void {
    this.upscaler.dispose();
    this.mapper.dispose();
  }

  private async liveSet() {
    if (!this.live) {
      const { pairs, cropped } = await loadLiveSet(this.set, this.recipe);
      const { scores: baseline, protocol } = await this.score(pairs, bicubic);
      const shown = detailedCrop(pairs[0], cropSideAt(this.recipe.scale));
      this.live = { pairs, shown, description: { baseline, protocol, pictures: pairs.length, cropped } };
    }
    return this.live;
  }

  private async score(
    pairs: AsyncIterable<Pair> | Pair[],
    restore: Restorer,
    watching: Pick<EvaluationOptions, "signal" | "onProgress"> = {},
  ) {
    const options = { protocol: this.protocol, metrics: ["psnr", "ssim"] as const, ...watching };
    const { mean, protocol } = await evaluatePairs(pairs, restore, options);
    return { scores: mean as Scores, protocol };
  }
}
