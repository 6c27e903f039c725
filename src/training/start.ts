import { lrFileOf } from "../datasets/selection";
import type { AddOnId } from "../metrics/add-ons";
import { perceptualAddOn } from "../metrics/perceptual";
import { foldModel } from "../models/fold";
import { listParameters, outputsOf, type Weights } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import type { Model, ModelSpec } from "../models/spec";
import { parseRecipe, RecipeError, specOf } from "../recipe/parse";
import { MAX_STEPS, type Recipe } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import { adaptModel } from "../weights/fine-tune";
import { carryOver, initialWeights } from "../weights/initial";
import type { Checkpoint } from "./checkpoint";
import { freeze } from "./frozen-items";
import { chooseItems, type RunSets } from "./run-items";
import type { RunData } from "./run-types";
import { withFullRates } from "./schedule";

/** A model to fine-tune. Its network replaces the recipe's. */
export interface StartingModel {
  name: string;
  model: Model;
}

/** What a recipe takes from the model that it fine-tunes. */
export const fineTuning = ({ name, model: { spec } }: StartingModel) => ({
  fineTunes: name,
  model: spec.name,
  modelSettings: spec.settings,
  // Such a model has never seen the blocks of a nearest enlargement.
  ...(spec.entry === "bicubic" && { entry: spec.entry }),
});

/** A run at step 0. Throws, with the remedy, if the recipe cannot train on this data. */
export function startCheckpoint(
  asked: Recipe,
  data: RunData,
  init?: StartingModel,
  sets: RunSets = chooseItems(asked, data),
): Checkpoint {
  if (asked.fineTunes !== undefined && !init) {
    throw new RecipeError(
      `This recipe fine-tunes "${asked.fineTunes}". Give that model too, or remove fineTunes.`,
    );
  }
  const { name: dataset } = data.train.dataset;
  const sameSize = asked.scale > 1 && sets.train.items.some((item) => lrFileOf(item, asked)?.sameSize);
  if (sameSize && asked.entry === "lr") {
    throw new RecipeError(
      `The LR pictures of ${dataset} are as large as their HR pictures, so entry cannot be "lr".`,
    );
  }

  const recipe = parseRecipe({
    ...asked,
    // Such inputs look like smooth enlargements, so that is how the model must be given small pictures.
    entry: sameSize ? "bicubic" : asked.entry,
    steps: asked.hours === undefined ? asked.steps : MAX_STEPS,
    ...(init && fineTuning(init)),
  });
  const spec = { ...specOf(recipe), scale: stagesOf(recipe)[0].scale };
  const rescales = init && init.model.spec.scale !== recipe.scale && recipe.hours === undefined;
  return {
    recipe: rescales ? withFullRates(recipe) : recipe,
    spec,
    dataset,
    sameSize,
    ...freeze(sets, recipe),
    step: 0,
    seconds: 0,
    mapped: 0,
    kernels: {},
    curves: { loss: [], validation: [] },
    weights: startingWeights(spec, recipe.seed, init && inFrameOf(spec, init.model)),
  };
}

/** Fresh weights, but for those of `trained` that fit. */
export function startingWeights(spec: ModelSpec, seed: number, trained: Weights = new Map()): Weights {
  return carryOver(initialWeights(listParameters(outputsOf(buildNetwork(spec))), seed), trained);
}

export const addOnsFor = ({ loss }: Recipe): AddOnId[] =>
  loss.perceptual > 0 ? [perceptualAddOn(loss.backbone)] : [];

function inFrameOf({ scale, entry }: ModelSpec, model: Model): Weights {
  const adapted = adaptModel(model, scale);
  return entry === "lr" ? foldModel(adapted).weights : adapted.weights;
}
