import type { Dataset } from "../../datasets/dataset";
import { changeRecipe, mergeChanges, parseRecipe } from "../../recipe/parse";
import { type PresetName, presetRecipe, presets } from "../../recipe/presets";
import type { RecipeInput } from "../../recipe/schema";
import { estimateRun } from "../../training/estimate";
import { frozenItems } from "../../training/frozen-items";
import { pixelsOf } from "../../training/run-items";
import { addOnsFor, startCheckpoint } from "../../training/start";
import { addOnFolderWith } from "../add-on-folder";
import { Device } from "../device";
import type { InitFlags, RecipeFlags } from "../flags";
import { startingModel } from "../load-model";
import { readJson } from "../read-input";
import { recipeChanges } from "../recipe-changes";
import type { Report } from "../report";
import { anchored, openRunData, sayWhatIsLeftOut } from "../run-data";
import { RunDirectory, type RunSettings } from "../run-directory";
import { clock } from "../text";
import { describeRun, trainRun } from "../train-run";

interface TrainFlags extends RecipeFlags, InitFlags, RunSettings {
  out?: string;
  stopAt?: number;
  dryRun?: boolean;
}

export async function train(flags: TrainFlags): Promise<Report> {
  const directory = flags.out === undefined ? undefined : new RunDirectory(flags.out);
  if (!directory && !flags.dryRun) throw new Error("The run needs a folder. Name one with --out.");
  await directory?.refuseIfTaken();

  const asked = mergeChanges(await baseRecipe(flags), recipeChanges(flags));
  const init = await startingModel(flags);
  const known = mergeChanges(init ? atScale(init.model.spec.scale, asked) : {}, asked);
  parseRecipe(known); // A mistake is told before the pictures are read.
  const data = await openRunData(flags, known.scale);
  const recipe = changeRecipe(suitingData(data.train.dataset, known), known);
  sayWhatIsLeftOut(recipe, data);
  const start = startCheckpoint(recipe, data, init);

  const addOns = await addOnFolderWith(addOnsFor(recipe), flags.assets);
  const device = new Device(flags.backend);
  const engine = await device.engine();
  if (!directory || flags.dryRun) {
    const estimate = await estimateRun(engine, start.recipe, {
      pixels: pixelsOf(frozenItems(start, data).train),
    });
    const cost = `It needs about ${Math.ceil(estimate.bytes / 2 ** 20)} MB and ${clock(estimate.seconds)}.`;
    return { json: { ...estimate, recipe: start.recipe }, lines: [describeRun(start), cost] };
  }
  const writer = await directory.create({ ...anchored(flags), backend: flags.backend });
  return trainRun(start, { directory, writer, device, data, addOns }, flags.stopAt);
}

/** Checked, but as it was written: what it leaves open may follow from the data or the starting model. */
async function baseRecipe({ preset, recipe: file, steps, hours, augment }: TrainFlags): Promise<RecipeInput> {
  if (preset !== undefined) return presetRecipe(preset) && presets[preset as PresetName].recipe;
  if (file === undefined) return {};
  const written = await readJson(file, (value) => parseRecipe(value) && (value as RecipeInput));
  // A flag also overrides what happened during the run that the recipe is from.
  return {
    ...written,
    ...(steps !== undefined && { hours: undefined }),
    ...((steps ?? hours) !== undefined && { finish: undefined }),
    ...(augment !== undefined && { changes: [] }),
  };
}

const suitingData = ({ scales }: Dataset, asked: RecipeInput): RecipeInput =>
  scales.length === 1 ? atScale(scales[0], asked) : {};

/** The scale of the starting model, or of paired data, holds unless the recipe names another. */
function atScale(scale: number, asked: RecipeInput): RecipeInput {
  if (asked.scale !== undefined) return {};
  if (scale > 1) return { scale };
  return asked.task === undefined ? { task: "restore" } : {};
}
