import { enabledAugments } from "../../recipe/augment-choice";
import { moaNames } from "../../recipe/augment-schema";
import { parseRecipe } from "../../recipe/parse";
import { type PresetName, presetRecipe } from "../../recipe/presets";
import type { Recipe } from "../../recipe/schema";

export interface CommandSettings {
  recipe: Recipe;
  preset?: PresetName;
  /** Names stand in for paths, which a page is never told. */
  dataset: string;
  validation?: { name: string } | "none";
}

/** The settings that have a flag of their own. All others go through `--set`. */
const flagNames: Record<string, string> = {
  ...Object.fromEntries(
    "task model scale sigma quality steps hours batch patch seed augment".split(" ").map((key) => [key, key]),
  ),
  "augment.probability": "augment-probability",
  "optimizer.kind": "optimizer",
};

/** For a POSIX shell. */
const quote = (word: string) => (/^[\w.,/+=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A leading dash would make a path a flag. */
const quotePath = (name: string) => quote(name.startsWith("-") ? `./${name}` : name);

function leavesOf(value: unknown, path: string[] = []): [path: string, text: string][] {
  if (value === undefined) return [];
  if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
  }
  return [[path.join("."), typeof value === "string" ? value : JSON.stringify(value)]];
}

/** Each setting as the command line spells it, with all the augmentations' switches as one. */
function settingsOf({ fineTunes, ...recipe }: Recipe): Map<string, string> {
  const names = enabledAugments(recipe.augment).join();
  const leaves = leavesOf(recipe).filter(([path]) => !path.endsWith(".enabled"));
  return new Map([...leaves, ["augment", names === moaNames.join() ? "moa" : names || "none"]]);
}

function recipeFlags({ recipe, preset }: CommandSettings): string[] {
  const wanted = settingsOf(recipe);
  const ofPreset = preset && settingsOf(presetRecipe(preset));
  // A flag can change what a preset sets, but cannot unset it.
  const fits = ofPreset && [...ofPreset.keys()].every((path) => wanted.has(path));
  const base = fits ? ofPreset : settingsOf(parseRecipe({}));
  // Unless it is named, the command line takes the scale from the data.
  base.delete("scale");
  // A run that is given hours works out its steps, and the model to fine-tune brings its own network.
  const isImplied = (path: string) =>
    (recipe.hours !== undefined && path === "steps") ||
    (recipe.fineTunes !== undefined && path.startsWith("model"));
  const changes = [...wanted]
    .filter(([path, text]) => base.get(path) !== text && !isImplied(path))
    .map(([path, text]) =>
      flagNames[path] ? `--${flagNames[path]} ${text}` : `--set ${quote(`${path}=${text}`)}`,
    );
  return fits ? [`--preset ${preset}`, ...changes] : changes;
}

/** The command that trains the same run in a terminal. */
export function cliCommand(settings: CommandSettings): string {
  const { recipe, dataset, validation } = settings;
  const words = [
    `sr-studio train --data ${quotePath(dataset)}`,
    validation && (validation === "none" ? "--no-val" : `--val ${quotePath(validation.name)}`),
    ...recipeFlags(settings),
    recipe.fineTunes && `--init ${quotePath(`${recipe.fineTunes}.safetensors`)}`,
    "--out run",
  ];
  return words.filter(Boolean).join(" ");
}
