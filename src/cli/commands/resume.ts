import { existsSync, openAsBlob, statSync } from "node:fs";
import type { Recipe } from "../../recipe/schema";
import { unpackRun } from "../../storage/run-file";
import type { Checkpoint } from "../../training/checkpoint";
import { finishingFrom } from "../../training/ending";
import { frozenItems, withoutLostPictures } from "../../training/frozen-items";
import type { RunData } from "../../training/run-types";
import { withRatesTimes } from "../../training/schedule";
import { addOnFolder } from "../add-on-folder";
import { Device } from "../device";
import type { Report } from "../report";
import { anchored, openRunData } from "../run-data";
import { RunDirectory, type RunSettings } from "../run-directory";
import { trainRun } from "../train-run";

interface ResumeFlags extends Partial<RunSettings> {
  out?: string;
  stopAt?: number;
  rateFactor?: number;
  finish?: boolean;
  skipLost?: boolean;
}

export async function resume(path: string, flags: ResumeFlags): Promise<Report> {
  if (!existsSync(path)) throw new Error(`${path} does not exist. Check the path.`);
  const isFile = statSync(path).isFile();
  if (isFile !== (flags.out !== undefined)) {
    throw new Error(
      isFile
        ? `${path} is a file, so the run needs a folder. Name one with --out.`
        : "A run goes on in its own folder. Leave out --out, or name a run file.",
    );
  }
  const directory = new RunDirectory(flags.out ?? path);
  const file = isFile ? await openAsBlob(path) : undefined;
  if (file) await directory.refuseIfTaken();
  // Nothing is written before the run and its pictures are known to fit.
  const checkpoint = await (file ? unpackRun(file, nowhere) : directory.checkpoint());
  const settings = settingsOf(file ? undefined : await directory.settings(), flags);
  if (!settings.data) {
    throw new Error(`This run trained on "${checkpoint.dataset}". Say with --data where those pictures are.`);
  }
  const gone = [...settings.data, ...(settings.val || [])].find((place) => !existsSync(place));
  if (gone) throw new Error(`${gone} does not exist. Say where the pictures are, with --data or --val.`);
  if (!file) await directory.refuseEditedRecipe();
  const data = await openRunData(settings, checkpoint.recipe.scale);
  const onTodaysData = (run: Checkpoint) => (flags.skipLost ? withoutLostPictures(run, data) : run);
  checkPictures(onTodaysData(checkpoint), data);
  const device = new Device(settings.backend);
  await device.engine();

  const writer = await (file ? directory.create(settings) : directory.claim(settings));
  const saved = onTodaysData(await (file ? writer.unpack(file) : directory.checkpoint()));
  const parts = { directory, writer, device, data, addOns: addOnFolder(settings.assets) };
  return trainRun({ ...saved, recipe: changedRecipe(saved, flags) }, parts, flags.stopAt);
}

const nowhere = { read: async () => undefined, write: async () => {} };

function checkPictures(checkpoint: Checkpoint, data: RunData): void {
  try {
    frozenItems(checkpoint, data);
  } catch (cause) {
    const remedies = "If it lies elsewhere, say where with --data or --val; --skip-lost goes on without it.";
    throw new Error(`${(cause as Error).message} ${remedies}`, { cause });
  }
}

function settingsOf(stored: RunSettings | undefined, flags: ResumeFlags): RunSettings {
  const given = Object.entries({ ...anchored(flags), backend: flags.backend });
  return {
    backend: "auto",
    ...stored,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}

function changedRecipe({ recipe, step }: Checkpoint, { rateFactor, finish }: ResumeFlags): Recipe {
  const paced = rateFactor === undefined ? recipe : withRatesTimes(recipe, rateFactor);
  return finish ? finishingFrom(paced, step) : paced;
}
