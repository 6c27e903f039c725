// The pictures that a run or a study trains and validates on.
import { resolve } from "node:path";
import { AmbiguousLayoutError } from "../datasets/dataset";
import type { Recipe } from "../recipe/schema";
import { chooseItems } from "../training/run-items";
import type { RunData } from "../training/run-types";
import type { DataFlags } from "./flags";
import { openData } from "./open-data";
import { say, sayProblems } from "./progress";

export async function openRunData(
  { data, val, layout, valLayout }: DataFlags,
  scale?: number,
): Promise<RunData> {
  if (!data) throw new Error("There is nothing to train on. Give a folder or zip of pictures as --data.");
  const train = await openData(data, { scale, layout });
  if (!val) return { train, validation: val === false ? "none" : undefined };

  const validation = await openData(val, { scale, layout: valLayout }).catch((error) => {
    if (layout === undefined || !(error instanceof AmbiguousLayoutError)) throw error;
    return openData(val, { scale, layout });
  });
  return { train, validation };
}

export function sayWhatIsLeftOut(recipe: Recipe, data: RunData): void {
  const { skipped, warning } = chooseItems(recipe, data);
  sayProblems("Skipped", skipped);
  if (warning) say(warning);
}

/** The same flags, good from any working directory. */
export function anchored({ data, val, layout, valLayout, assets }: DataFlags): DataFlags {
  const whole = (paths: string[]) => paths.map((path) => resolve(path));
  return {
    data: data && whole(data),
    val: val && whole(val),
    layout,
    valLayout,
    assets: assets && resolve(assets),
  };
}
