import { parseRecipe } from "../recipe/parse";
import { type PresetName, presetRecipe, presets } from "../recipe/presets";
import { RECIPE_VERSION, type Recipe, type Task } from "../recipe/schema";
import type { ModelEntry, ModelKey } from "../worker/model-source";
import { createForTheTab } from "./for-the-tab";
import { messageOf } from "./toasts";

export interface TrainForm {
  datasetId?: string;
  /** A dataset's id, or `none`. Unset, the training set's own split validates. */
  validationId?: string;
  /** The model to fine-tune. */
  modelKey?: ModelKey;
  /** What `recipe` began as. Unset when it came from a file or a run. */
  preset?: PresetName;
  /** Each value is within its limits, but they may conflict: see `conflictIn`. */
  recipe: Recipe;
}

/** The settings of the next run. They outlast a reload. */
export const useTrainForm = createForTheTab<TrainForm>(
  "train-form",
  { preset: "quick", recipe: presetRecipe("quick") },
  { version: RECIPE_VERSION },
);

export function editRecipe(changes: Partial<Recipe>): void {
  useTrainForm.setState(({ recipe }) => ({ recipe: { ...recipe, ...changes } }));
}

export function conflictIn(recipe: Recipe): string | undefined {
  try {
    parseRecipe(recipe);
  } catch (error) {
    return messageOf(error);
  }
}

/** An everyday preset sets how hard to train, so it keeps what the user wants trained. */
export function choosePreset(preset: PresetName): void {
  const { recipe, modelKey } = useTrainForm.getState();
  const { task, scale, degradation, sigma, quality, augment, model, modelSettings, fineTunes } = recipe;
  useTrainForm.setState({ preset, recipe: presetRecipe(preset) });
  if (presets[preset].group === "Everyday") {
    editRecipe({ task, scale, sigma, quality, augment, ...(degradation !== "bicubic" && { degradation }) });
  }
  if (modelKey) editRecipe({ model, modelSettings, fineTunes });
}

export function chooseTask(task: Task): void {
  editRecipe({ task, scale: task === "sr" ? 2 : 1, pretrainShare: 0, degradation: "bicubic" });
}

/** Takes the scale from a dataset whose LR pictures leave no choice. */
export function chooseDataset({ id, scales }: { id: string; scales: number[] }): void {
  const { recipe, validationId } = useTrainForm.getState();
  useTrainForm.setState({ datasetId: id, validationId: validationId === id ? undefined : validationId });
  if (scales.length === 0) {
    if (recipe.task === "restore") chooseTask("sr");
  } else if (!scales.includes(recipe.scale)) {
    chooseTask(scales[0] === 1 ? "restore" : "sr");
    editRecipe({ scale: scales[0] });
  }
}

/** Fine-tunes a model, at its own scale until the user picks another. Undefined starts afresh. */
export function chooseStartingModel(model?: Pick<ModelEntry, "key" | "name" | "spec" | "training">): void {
  useTrainForm.setState({ modelKey: model?.key });
  editRecipe({ fineTunes: model?.name });
  if (!model) return;
  const { name, settings, scale } = model.spec;
  if (scale > 1 !== (useTrainForm.getState().recipe.task === "sr")) chooseTask(scale > 1 ? "sr" : "denoise");
  if (model.training) {
    const { task, degradation, sigma, quality } = model.training.recipe;
    editRecipe({ task, degradation, sigma, quality });
  }
  editRecipe({ model: name, modelSettings: settings, scale });
}

export function fillForm(recipe: Recipe): void {
  useTrainForm.setState({ recipe, preset: undefined, modelKey: undefined });
}
