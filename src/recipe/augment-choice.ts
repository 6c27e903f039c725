import {
  type Augment,
  controlNames,
  controlsSchema,
  methodNames,
  methodsSchema,
  moaNames,
} from "./augment-schema";
import { parseRecipe, RecipeError } from "./parse";
import type { Recipe, RecipeInput } from "./schema";

export type AugmentName = keyof Augment["methods"] | keyof Augment["controls"];

export const augmentNames: AugmentName[] = [...methodNames, ...controlNames];

export const titleOf = (name: AugmentName): string =>
  ({ ...methodsSchema.shape, ...controlsSchema.shape })[name].unwrap().meta()?.title ?? name;

/** Turns on exactly these, and leaves their parameters alone. `moa` stands for its seven methods. */
export function onlyAugments(names: readonly string[]): NonNullable<RecipeInput["augment"]> {
  const chosen = new Set(names.flatMap(resolveName));
  const switches = (all: readonly AugmentName[]) =>
    Object.fromEntries(all.map((name) => [name, { enabled: chosen.has(name) }]));
  return { methods: switches(methodNames), controls: switches(controlNames) };
}

function resolveName(typed: string): AugmentName[] {
  const plain = typed.trim().toLowerCase().replaceAll(/[-_ ]/g, "");
  if (plain === "none") return [];
  if (plain === "moa") return moaNames;
  const name = augmentNames.find((known) => known.toLowerCase() === plain);
  if (name) return [name];
  throw new RecipeError(
    `There is no augmentation "${typed}". Use none, moa, or any of ${augmentNames.join(", ")}.`,
  );
}

export function enabledAugments({ methods, controls }: Augment): AugmentName[] {
  const all = { ...methods, ...controls };
  return augmentNames.filter((name) => all[name].enabled);
}

/** For people: "CutBlur", "MoA", "No augmentation". */
export function describeAugment(augment: Augment): string {
  const names = enabledAugments(augment);
  const moa: AugmentName[] = moaNames.every((name) => names.includes(name)) ? moaNames : [];
  const titles = names.filter((name) => !moa.includes(name)).map(titleOf);
  return [...(moa.length > 0 ? ["MoA"] : []), ...titles].join(" + ") || "No augmentation";
}

/** The steps at which the augmentations change, in order. A change by hand also ends the initial delay. */
export function augmentTimeline(recipe: Recipe): Recipe["changes"] {
  const start = Math.round(recipe.augmentDelay * recipe.steps);
  const changes = recipe.changes.toSorted((a, b) => a.step - b.step);
  return changes[0]?.step <= start ? changes : [{ step: start, augment: recipe.augment }, ...changes];
}

export const augmentAt = (recipe: Recipe, step: number): Augment | undefined =>
  augmentTimeline(recipe).findLast((change) => change.step <= step)?.augment;

/** The recipe with `augment` in force from `step` on. */
export function withAugmentFrom(recipe: Recipe, step: number, augment: Augment): Recipe {
  const earlier = recipe.changes.filter((change) => change.step < step);
  return parseRecipe({ ...recipe, changes: [...earlier, { step, augment }] });
}

/** Marks for the curves: the timeline, without a start that turns nothing on. */
export const augmentMarks = (recipe: Recipe): { step: number; label: string }[] =>
  augmentTimeline(recipe)
    .filter(({ augment }, index) => index > 0 || enabledAugments(augment).length > 0)
    .map(({ step, augment }) => ({ step, label: describeAugment(augment) }));
