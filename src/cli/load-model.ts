import { parse } from "node:path";
import type { StartingModel } from "../training/start";
import { type ImportedModel, importModel } from "../weights/import";
import type { Assignment, InitFlags } from "./flags";
import { say } from "./progress";
import { readInput } from "./read-input";

const settingOf = ({ spec }: ImportedModel, key: string) =>
  key === "scale" ? spec.scale : spec.settings[key];

/** Reads the files, and says what had to be assumed of each. An assumption that fits none of them is refused. */
export async function loadModels(paths: string[], assume: Assignment[] = []): Promise<ImportedModel[]> {
  const settings = Object.fromEntries(assume.map(([key, value]) => [key, Number(value)]));
  const models: ImportedModel[] = [];
  for (const path of paths) {
    const model = await importModel(await readInput(path), path, settings);
    const guesses = model.assumed
      .filter((key) => !(key in settings))
      .map((key) => `${key}=${settingOf(model, key)}`);
    if (guesses.length > 0) {
      say(
        `${path} does not reveal all of its settings. Taking ${guesses.join(", ")}; --assume changes that.`,
      );
    }
    models.push(model);
  }
  for (const [key, value] of assume) {
    if (models.some((model) => settingOf(model, key) === settings[key])) continue;
    const open = [...new Set(models.flatMap(({ assumed }) => assumed))].join(", ") || "nothing";
    throw new Error(`--assume ${key}=${value} does not fit the weights, which leave ${open} open.`);
  }
  return models;
}

export const loadModel = async (path: string, assume?: Assignment[]): Promise<ImportedModel> =>
  (await loadModels([path], assume))[0];

export async function startingModel({ init, assume }: InitFlags): Promise<StartingModel | undefined> {
  if (init !== undefined) return { name: parse(init).name, model: await loadModel(init, assume) };
  if (assume) throw new Error("--assume describes the weights of --init. Give those too, or leave it out.");
}
