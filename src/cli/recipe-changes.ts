// Turns flags into changes to a recipe. The recipe's schema does all the checking.
import { onlyAugments } from "../recipe/augment-choice";
import { mergeChanges } from "../recipe/parse";
import type { RecipeInput } from "../recipe/schema";
import type { Assignment, RecipeFlags } from "./flags";

export function recipeChanges(flags: RecipeFlags): RecipeInput {
  const { model, task, scale, sigma, quality, steps, hours, batch, patch, seed } = flags;
  const { augment, augmentProbability: probability, optimizer: kind, set } = flags;
  return mergeChanges(
    {},
    { model, task, scale, sigma, quality, steps, hours, batch, patch, seed },
    { augment: augment === undefined ? undefined : onlyAugments(augment.split(",")) },
    { augment: probability === undefined ? undefined : { probability } },
    { optimizer: kind && { kind } },
    assigned(set),
  );
}

/** `optimizer.ema=0.99` → { optimizer: { ema: 0.99 } }. */
function assigned(set: Assignment[] = []): RecipeInput {
  const nest = ([path, text]: Assignment) =>
    path.split(".").reduceRight((value, key) => ({ [key]: value }), jsonOrText(text)) as RecipeInput;
  return mergeChanges({}, ...set.map(nest));
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
