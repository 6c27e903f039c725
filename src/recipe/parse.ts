import JSON5 from "json5";
import type { z } from "zod";
import { sortNodes } from "../models/graph";
import { buildNetwork, makeSpec } from "../models/registry";
import type { ModelSpec } from "../models/spec";
import type { Augment } from "./augment-schema";
import { RECIPE_VERSION, type Recipe, type RecipeInput, recipeSchema } from "./schema";

export class RecipeError extends Error {
  override name = "RecipeError";
}

/** Checks a recipe and fills in its defaults. The error names the first setting at fault. */
export function parseRecipe(value: unknown): Recipe {
  refuseNewer("recipe", value, RECIPE_VERSION);
  const recipe = parseWith(recipeSchema, withTaskScale(value));
  const conflict = findConflict(recipe);
  if (conflict) throw new RecipeError(conflict);
  return recipe;
}

/** `changes` laid over `base`: objects merge key by key, all else is replaced, and undefined changes nothing. */
export const mergeChanges = (base: RecipeInput, ...changes: RecipeInput[]): RecipeInput =>
  changes.map(withTaskScale).reduce(merge, base) as RecipeInput;

export const changeRecipe = (base: RecipeInput, ...changes: RecipeInput[]): Recipe =>
  parseRecipe(mergeChanges(base, ...changes));

/** Reads the bytes of a recipe or study file as JSON, with the comments and trailing commas that people add. */
export function parseJsonFile(bytes: Uint8Array, fileName: string): unknown {
  try {
    return JSON5.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    const cause = (error as Error).message.replace(
      /^JSON5: (.*) at (\d+):(\d+)$/,
      "$1 at line $2, column $3",
    );
    throw new RecipeError(`${fileName} is not JSON in UTF-8: ${cause}.`);
  }
}

export function refuseNewer(format: string, value: unknown, known: number): void {
  const version = isRecord(value) ? value.version : undefined;
  if (typeof version === "number" && version > known) {
    throw new RecipeError(
      `This ${format} has version ${version}, and this SR Studio reads up to version ${known}. Update SR Studio.`,
    );
  }
}

/** For what we wrote ourselves, which is at fault only if it is newer or damaged. */
export function parseStored<Schema extends z.ZodType>(
  format: string,
  schema: Schema,
  value: unknown,
  version: number,
): z.output<Schema> {
  refuseNewer(format, value, version);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Error(`This ${format} is damaged at "${result.error.issues[0].path.join(".")}".`);
}

export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue.code === "unrecognized_keys") {
    const names = issue.keys.map((key) => `"${[...issue.path, key].join(".")}"`);
    throw new RecipeError(`There is no setting ${names.join(" or ")}. Check the spelling, or remove it.`);
  }
  throw new RecipeError(issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message);
}

export const specOf = ({ model, modelSettings, scale, entry }: Recipe): ModelSpec =>
  makeSpec(model, { scale, entry, settings: modelSettings });

/** Whether the network has an easy and a hard branch, and so trains in EU-DC's stages. */
export const hasBranches = (recipe: Recipe): boolean => "hard" in buildNetwork(specOf(recipe)).outputs;

/** The discriminator and the perceptual loss halve a patch several times. */
export const leastPatch = ({ loss, scale }: Recipe): number =>
  loss.perceptual + loss.adversarial > 0 ? Math.ceil(32 / scale) : 4;

function findConflict(recipe: Recipe): string | undefined {
  const { task, scale, loss } = recipe;
  if (task === "sr" && scale === 1)
    return "scale: super-resolution needs 2, 3 or 4. For ×1, choose another task.";
  if (task !== "sr" && scale !== 1)
    return `scale: the task "${task}" keeps the picture's size, so it must be 1.`;
  if (recipe.pretrainShare > 0 && scale <= 2)
    return "pretrainShare: pretraining at ×2 needs a scale of 3 or 4.";
  if (loss.pixel + loss.perceptual + loss.adversarial === 0)
    return "loss: every weight is 0; raise loss.pixel.";
  if (recipe.patch < leastPatch(recipe))
    return `patch: perceptual and GAN losses need ${leastPatch(recipe)} or more at this scale.`;
  const nodes = sortNodes([buildNetwork(specOf(recipe)).outputs.image]);
  const hasBlocks = nodes.some((node) => node.op === "add" && node.closesBlock);
  const augmentConflict = ({ methods, controls }: Augment) => {
    if (recipe.entry === "lr" && scale > 1 && (methods.cutblur.enabled || controls.hrInput.enabled)) {
      return 'CutBlur and HR input need an input as large as the target. Set entry to "nearest", or turn them off.';
    }
    if (controls.shakeDrop.enabled && !hasBlocks) {
      return `ShakeDrop shakes residual blocks, and ${recipe.model} has none. Choose another network, or turn it off.`;
    }
  };
  return [recipe, ...recipe.changes].map(({ augment }) => augmentConflict(augment)).find(Boolean);
}

/** A task that keeps the picture's size implies its scale. */
function withTaskScale(value: unknown): unknown {
  const keepsSize = isRecord(value) && value.task !== undefined && value.task !== "sr";
  return keepsSize ? { ...value, scale: value.scale ?? 1 } : value;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function merge(base: unknown, change: unknown): unknown {
  if (!isRecord(base) || !isRecord(change)) return change === undefined ? base : change;
  const changed = Object.entries(change).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(changed) };
}
