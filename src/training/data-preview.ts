import { applyPlan } from "../augment/apply";
import { drawPlan } from "../augment/plan";
import { type BatchPreview, previewBatch } from "../augment/preview";
import { PatchPool } from "../datasets/pool";
import { type AugmentName, onlyAugments } from "../recipe/augment-choice";
import { changeRecipe } from "../recipe/parse";
import type { Recipe } from "../recipe/schema";
import { spreadOver } from "./live-set";
import { chooseItems } from "./run-items";
import type { RunData } from "./run-types";

const SAMPLES = 4;

/**
 * A few patches as the recipe degrades them, before any run. With `augmentation`, that one is applied for
 * certain; the two that act inside the network leave the patches as they are. Each `draw` shows others.
 */
export async function previewData(
  recipe: Recipe,
  data: RunData,
  { augmentation, draw = 0 }: { augmentation?: AugmentName; draw?: number } = {},
): Promise<BatchPreview> {
  const always = { augment: { probability: 1, controls: { hrInput: { probability: 1 } } } };
  const shown = changeRecipe(
    recipe,
    { batch: SAMPLES, augment: onlyAugments([augmentation ?? "none"]) },
    always,
  );
  const { data: open, items } = spreadOver(chooseItems(recipe, data).train, SAMPLES);
  const pool = new PatchPool(open, items, shown);
  try {
    const batch = await pool.batch(draw);
    const plan = drawPlan(shown.augment, batch, recipe.seed, draw);
    return previewBatch(applyPlan(batch, plan), plan);
  } finally {
    pool.dispose();
  }
}
