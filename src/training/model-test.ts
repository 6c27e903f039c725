// One cell of a table of models by test sets: the scores, the size and the time.
import type { Engine } from "../compute/engine";
import type { Dataset, Problem } from "../datasets/dataset";
import { type OpenDataset, selectItems } from "../datasets/selection";
import { Upscaler } from "../inference/upscaler";
import {
  bicubic,
  type Evaluation,
  type EvaluationOptions,
  evaluatePairs,
  type Restorer,
} from "../metrics/evaluate";
import { resolveProtocol } from "../metrics/protocol";
import { parameterCountOf } from "../models/registry";
import type { Model } from "../models/spec";
import { changeRecipe } from "../recipe/parse";
import type { Degradation, ProtocolName, Recipe } from "../recipe/schema";
import type { ModelFile } from "../weights/model-file";
import { loadPairs } from "./run-items";

export type AskedDegradation = Partial<Omit<Degradation, "degradation">>;

/** The degradation to test on: what is `asked`, and otherwise what the model was trained to undo. */
export function testRecipe(
  asked: AskedDegradation,
  model: Omit<ModelFile, "weights"> | undefined,
  { name, scales }: Pick<Dataset, "name" | "scales">,
): Recipe {
  const trained = model?.training?.recipe;
  const ownScale = asked.scale ?? model?.spec.scale ?? (scales.length === 1 ? scales[0] : undefined);
  const sameSizeTask = trained && trained.task !== "sr" ? trained.task : "restore";
  const task = asked.task ?? (ownScale === 1 ? sameSizeTask : "sr");
  if (task === "sr" && ownScale === undefined) throw new Error(`Choose the scale at which to test ${name}.`);
  const { sigma = trained?.sigma, quality = trained?.quality } = asked;
  const degradation = task === "restore" ? trained?.degradation : undefined;
  const scale = task === "sr" ? ownScale : asked.scale;
  return changeRecipe({}, { task, scale, sigma, quality, degradation });
}

/** A set that names no validation pictures is scored whole, unless one of the `models` was trained on it. */
export function splitFor(
  { name, heldOut }: Dataset,
  models: Pick<ModelFile, "training">[],
): ModelTest["split"] {
  return heldOut && !models.some(({ training }) => training?.dataset === name) ? "all" : "validation";
}

export interface TestOptions extends Pick<EvaluationOptions, "metrics" | "input" | "scorers" | "signal"> {
  protocol: ProtocolName;
  split: ModelTest["split"];
  /** In place of the protocol's own border. */
  border?: number;
  onProgress?(done: number, total: number): void;
}

export interface ModelTest extends Evaluation, Pick<Recipe, "task" | "scale"> {
  split: "all" | "validation";
  skipped: Problem[];
  parameters: number;
  /** It includes compiling, which the first picture of each size pays for. */
  secondsPerPicture: number;
}

/** Without a `network`, it scores bicubic. */
export async function testModel(
  network: { engine: Engine; model: Model } | undefined,
  data: OpenDataset,
  recipe: Recipe,
  { protocol, split, border, onProgress, ...options }: TestOptions,
): Promise<ModelTest> {
  const { items, skipped } = selectItems(data.dataset, recipe, split);
  const upscaler = network && new Upscaler(network.engine, network.model);
  let seconds = 0;
  const timed: Restorer = async (input, size) => {
    const began = performance.now();
    const picture = await (upscaler?.restore(input, size, { signal: options.signal }) ??
      bicubic(input, size));
    seconds += (performance.now() - began) / 1000;
    return picture;
  };
  try {
    onProgress?.(0, items.length);
    const evaluation = await evaluatePairs(loadPairs({ data, items }, recipe), timed, {
      ...options,
      protocol: resolveProtocol(protocol, { ...recipe, layout: data.dataset.layout, border }),
      model: network?.model.spec,
      onProgress: (done) => onProgress?.(done, items.length),
    });
    const parameters = network ? parameterCountOf(network.model.spec) : 0;
    const { task, scale } = recipe;
    return {
      task,
      scale,
      split,
      skipped,
      parameters,
      secondsPerPicture: seconds / items.length,
      ...evaluation,
    };
  } finally {
    upscaler?.dispose();
  }
}
