// Runs before and after they train. None of this needs the engine.

import type { BatchPreview } from "../augment/preview";
import type { Problem } from "../datasets/dataset";
import type { AddOnId } from "../metrics/add-ons";
import { type AugmentName, withAugmentFrom } from "../recipe/augment-choice";
import type { Augment } from "../recipe/augment-schema";
import type { Recipe } from "../recipe/schema";
import { freeName } from "../recipe/titles";
import type { Listed } from "../storage/records";
import { RUN_FILE_EXTENSION } from "../storage/run-file";
import type { DataIds, StoredRun } from "../storage/runs";
import { previewData } from "../training/data-preview";
import { chooseItems, pixelsOf } from "../training/run-items";
import { addOnsFor, startCheckpoint } from "../training/start";
import { curvesCsv } from "../training/tables";
import { loadModel, type ModelKey } from "./model-source";
import { openRunData } from "./run-data";
import { store } from "./shared-store";

export type ListedRun = Listed<StoredRun> & { hasWriter: boolean };

/** A run that has not started. */
export interface RunPlan extends DataIds {
  recipe: Recipe;
  /** The model to fine-tune. */
  modelKey?: ModelKey;
}

export interface PlanCheck {
  counts: Record<"train" | "validation", number>;
  /** Of the training pictures. */
  pixels: number;
  skipped: Problem[];
  warning?: string;
  addOns: AddOnId[];
}

export async function list(): Promise<ListedRun[]> {
  const runs = await store.runs.list();
  return Promise.all(runs.map(async (run) => ({ ...run, hasWriter: await store.runs.hasWriter(run.id) })));
}

/** Throws, with the remedy, if none of the pictures suits the recipe. */
export async function check(plan: RunPlan): Promise<PlanCheck> {
  const { train, validation, ...notes } = chooseItems(plan.recipe, await openRunData(plan));
  return {
    counts: { train: train.items.length, validation: validation.items.length },
    pixels: pixelsOf(train),
    ...notes,
    addOns: addOnsFor(plan.recipe),
  };
}

export async function previewPatches(
  plan: RunPlan & { augmentation?: AugmentName; draw?: number },
): Promise<BatchPreview> {
  return previewData(plan.recipe, await openRunData(plan), plan);
}

/** Stores a run at step 0, and gives its id. */
export async function create({ recipe, modelKey, ...data }: RunPlan): Promise<string> {
  const init = modelKey && (await loadModel(modelKey));
  const checkpoint = startCheckpoint(recipe, await openRunData(data), init);
  const { model, task, scale } = checkpoint.recipe;
  const name = await unusedName(`${checkpoint.dataset} ${model} ${task === "sr" ? `×${scale}` : task}`);
  const writer = await store.runs.create({ ...data, name });
  await writer.save(checkpoint).finally(writer.release);
  return writer.id;
}

const unusedName = async (wanted: string) => freeName(wanted, await list());

/** For a paused run. It takes effect at the next step. */
export async function switchAugment({ id, augment }: { id: string; augment: Augment }): Promise<void> {
  const { save, release } = await store.runs.claim(id);
  try {
    const checkpoint = await store.runs.checkpoint(id);
    await save({ ...checkpoint, recipe: withAugmentFrom(checkpoint.recipe, checkpoint.step, augment) });
  } finally {
    await release();
  }
}

export async function pack({ id }: { id: string }): Promise<File> {
  const { name } = await store.runs.summary(id);
  return new File([await store.runs.pack(id)], `${name}.${RUN_FILE_EXTENSION}`);
}

/** Its datasets are looked for when it resumes, so they may come later. */
export async function unpack({ file }: { file: File }): Promise<string> {
  return store.runs.unpack({ name: await unusedName(file.name.replace(/\.\w+$/, "")), datasetId: "" }, file);
}

export const curvesTable = ({ run }: StoredRun): string => curvesCsv(run.curves);

export const rename = ({ id, name }: { id: string; name: string }): Promise<void> =>
  store.runs.rename(id, name);

export const remove = ({ id }: { id: string }): Promise<void> => store.runs.remove(id);
