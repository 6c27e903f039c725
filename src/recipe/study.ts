import { z } from "zod";
import { changeRecipe, mergeChanges, parseWith, RecipeError, refuseNewer } from "./parse";
import { type Recipe, type RecipeInput, recipeSchema } from "./schema";

export const STUDY_VERSION = 1;

const { scale, sigma, quality } = recipeSchema.shape;
const label = z.string().min(1).max(200);
/** Checked once it is laid over the base, where its errors can name the arm. */
const recipeChanges = z.custom<RecipeInput>(
  (value) => z.record(z.string(), z.unknown()).safeParse(value).success,
);

/** One way to score a trained model on the validation pictures. What it leaves unset is as in training. */
const testSchema = z.strictObject({
  name: label,
  input: z.enum(["lr", "hr", "half"]).default("lr"),
  scale: scale.unwrap().optional(),
  sigma: sigma.unwrap().optional(),
  quality: quality.unwrap().optional(),
});

/** Arms that differ from one base recipe, each trained on the same seeds: same first weights, same patches. */
const studySchema = z.strictObject({
  version: z.literal(STUDY_VERSION).default(STUDY_VERSION),
  title: label.default("Study"),
  base: recipeChanges.default({}),
  /** An arm is compared with the one named in `versus`, else with the first. */
  arms: z
    .array(z.strictObject({ name: label, changes: recipeChanges.default({}), versus: label.optional() }))
    .min(1)
    .max(200),
  /** Laid over every arm last, such as fewer steps for a trial. */
  overrides: recipeChanges.default({}),
  seeds: z.int().min(1).max(100).default(3),
  tests: z
    .array(testSchema)
    .min(1)
    .max(20)
    .prefault([{ name: "As trained" }]),
  metrics: z
    .array(z.enum(["psnr", "ssim", "lpips", "niqe"]))
    .min(1)
    .default(["psnr", "ssim"]),
});

export type Study = z.infer<typeof studySchema>;
export type StudyInput = z.input<typeof studySchema>;
export type StudyTest = Study["tests"][number];

/** One run of a study. */
export interface Job {
  /** Safe as a file name. */
  id: string;
  arm: string;
  recipe: Recipe;
}

export function parseStudy(value: unknown): Study {
  refuseNewer("study", value, STUDY_VERSION);
  const study = parseWith(studySchema, value);
  const names = study.arms.map(({ name }) => name);
  for (const [index, arm] of study.arms.entries()) {
    if (names.indexOf(arm.name) !== index)
      throw new RecipeError(`Two arms are named "${arm.name}". Rename one.`);
    if (arm.versus !== undefined && !names.includes(arm.versus)) {
      throw new RecipeError(
        `The arm "${arm.name}" is compared with "${arm.versus}", and no arm has that name.`,
      );
    }
    armRecipe(study, arm);
  }
  return study;
}

/** The study with `changes` laid over every arm. It refuses changes that erase what the arms differ in. */
export function changeStudy(study: Study, changes: RecipeInput, seeds = study.seeds): Study {
  const changed = parseStudy({ ...study, overrides: mergeChanges(study.overrides, changes), seeds });
  const variety = (of: Study) => new Set(of.arms.map((arm) => JSON.stringify(armRecipe(of, arm)))).size;
  if (variety(changed) < variety(study)) {
    throw new RecipeError(
      "These settings would make two of the study's arms the same. Leave out what it varies.",
    );
  }
  return changed;
}

/** Seed by seed, so that an unfinished study already has whole pairs to compare. */
export function jobsOf(study: Study): Job[] {
  const recipes = study.arms.map((arm) => armRecipe(study, arm));
  return Array.from({ length: study.seeds }, (_, round) =>
    recipes.map((recipe, index) => ({
      id: `arm-${index + 1}-seed-${recipe.seed + round}`,
      arm: study.arms[index].name,
      recipe: { ...recipe, seed: recipe.seed + round },
    })),
  ).flat();
}

/** Part `shard` (from 1) of `shards`. Consecutive jobs stay together, so each part gets a like mix of arms. */
export const shardOf = (jobs: Job[], shard: number, shards: number): Job[] =>
  jobs.filter((_, index) => Math.floor((index * shards) / jobs.length) === shard - 1);

function armRecipe({ base, overrides }: Study, { name, changes }: Study["arms"][number]): Recipe {
  try {
    const recipe = changeRecipe(base, changes, overrides);
    if (recipe.hours !== undefined)
      throw new Error("a study needs steps, not hours, or its arms would differ.");
    return recipe;
  } catch (error) {
    throw new RecipeError(`The arm "${name}": ${(error as Error).message}`);
  }
}
