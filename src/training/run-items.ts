import type { Item, Pair, Problem } from "../datasets/dataset";
import { findLookAlikes, isCopyOf } from "../datasets/hold-out";
import { loadPair } from "../datasets/pairs";
import { type OpenDataset, selectItems } from "../datasets/selection";
import type { Degradation, Recipe } from "../recipe/schema";
import type { RunData } from "./run-types";

/** Some pictures of a dataset. */
export interface PictureSet {
  data: OpenDataset;
  items: Item[];
}

export const pixelsOf = ({ items }: PictureSet): number =>
  items.reduce((sum, { width, height }) => sum + width * height, 0);

export type RunSets = Record<"train" | "validation", PictureSet>;

export interface RunItems extends RunSets {
  /** The pictures that this recipe cannot use, and why. */
  skipped: Problem[];
  warning?: string;
}

/** What a new run would train and validate on. */
export function chooseItems(recipe: Recipe, { train, validation }: RunData): RunItems {
  // Pictures that we held out return to training once something else validates.
  const trainUse = validation && train.dataset.heldOut ? "train-all" : "train";
  const forTraining = selectItems(train.dataset, recipe, trainUse);
  const other = validation === "none" ? undefined : validation;
  const forValidation =
    validation === "none"
      ? { items: [], skipped: [] }
      : selectItems((other ?? train).dataset, recipe, other ? "all" : "validation");
  const { items, copies, warning } = apartFrom(forValidation.items, forTraining.items);
  return {
    train: { data: train, items },
    validation: { data: other ?? train, items: forValidation.items },
    skipped: [...forTraining.skipped, ...copies, ...forValidation.skipped],
    // Within one dataset, the importer has named the look-alikes.
    warning: warning ?? (other && lookAlikeWarning(forValidation.items, items)),
  };
}

function lookAlikeWarning(validation: Item[], train: Item[]): string | undefined {
  const found = findLookAlikes(validation, train);
  if (found.size === 0) return undefined;
  const [[scored, trained]] = found;
  const others = found.size > 1 ? `, and ${found.size - 1} more like others` : "";
  return (
    `The validation picture ${scored.hr} looks like the training picture ${trained.hr}${others}, ` +
    "so the scores will be too high. Validate on other pictures."
  );
}

/** Keeps copies of validation pictures out of training, unless the two sets are one, which can only be meant. */
function apartFrom(
  validation: Item[],
  train: Item[],
): { items: Item[]; copies: Problem[]; warning?: string } {
  const isCopy = isCopyOf(validation);
  if (train.every(isCopy)) {
    const warning = "Every training picture is a validation picture too, so the scores will be too high.";
    return { items: train, copies: [], warning };
  }
  const reason = "It is a validation picture too, so it is not trained on.";
  return {
    items: train.filter((item) => !isCopy(item)),
    copies: train.filter(isCopy).map(({ hr }) => ({ file: hr, reason })),
  };
}

export async function* loadPairs(
  { data, items }: PictureSet,
  degradation: Degradation,
): AsyncGenerator<Pair> {
  for (const item of items) yield await loadPair(data, item, degradation);
}
