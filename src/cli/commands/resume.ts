import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import type { Recipe } from "../../recipe/schema";
import { unpackRun } from "../../storage/run-file";
import type { Checkpoint } from "../../training/checkpoint";
import { finishingFrom } from "../../training/ending";
import { frozenItems } from "../../training/frozen-items";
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
}

export async function resume(path: string, flags: ResumeFlags): Promise<Report> {
  const isFile = (await stat(path).catch(() => undefined))?.isFile() ?? false;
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
  const data = await openRunData(settings, checkpoint.recipe.scale);
  checkPictures(checkpoint, data);
  const device = new Device(settings.backend);
  await device.engine();

  const writer = await (file ? directory.create(settings) : directory.claim(settings));
  const saved = await (file ? writer.unpack(file) : directory.checkpoint());
  const parts = { directory, writer, device, data, addOns: addOnFolder(settings.assets) };
  return trainRun({ ...saved, recipe: changedRecipe(saved, flags) }, parts, flags.stopAt);
}

const nowhere = { read: async () => undefined, write: async () => {} };

function checkPictures(checkpoint: Checkpoint, data: RunData): void {
  try {
    frozenItems(checkpoint, data);
  } catch (cause) {
    throw new Error(`${(cause as Error).message} If it lies elsewhere, say where with --data or --val.`, {
      cause,
    });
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
