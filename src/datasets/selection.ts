// Which pictures of a dataset a recipe can use, and where the input of each comes from.

import type { Size } from "../image/picture";
import type { Degradation, Recipe } from "../recipe/schema";
import { type Dataset, DatasetError, type Item, type LrFile, type Problem } from "./dataset";
import { foldersOf } from "./path-hints";
import type { PictureWork } from "./picture-work";

export interface OpenDataset {
  dataset: Dataset;
  read(path: string): Promise<Uint8Array>;
  work: PictureWork;
}

/** `all` ignores the split, to score every picture. `train-all` ignores it to train on every picture. */
export type Use = "train" | "validation" | "all" | "train-all";

export interface Selection {
  items: Item[];
  skipped: Problem[];
}

/** Throws if nothing is usable. Only `validation` may come back empty, as from a set of one picture. */
export function selectItems(dataset: Dataset, recipe: Recipe, use: Use): Selection {
  const training = use === "train" || use === "train-all";
  const { items, skipped } = withInputs(dataset, recipe);
  const inUse = (item: Item) => use === "all" || use === "train-all" || item.split === use;
  const chosen = items.filter(inUse);
  const share = training
    ? chosen.slice(0, Math.max(1, Math.round(recipe.dataFraction * chosen.length)))
    : chosen;

  const side = (training ? recipe.patch : 1) * recipe.scale;
  const isLarge = (item: Item) => shorterSide(item, recipe) >= side;
  const tooSmall = share.filter((item) => !isLarge(item));
  const selection = {
    items: share.filter(isLarge),
    skipped: [
      ...skipped.filter(inUse).map((item) => ({ file: item.hr, reason: `It ${lacksInput(item, recipe)}` })),
      ...tooSmall.map(({ hr, width, height }) => ({
        file: hr,
        reason: `It is ${width}×${height}, smaller than the ${training ? "patch" : "scale"} of ${side}×${side} HR pixels.`,
      })),
    ],
  };
  if (selection.items.length > 0 || use === "validation") return selection;
  if (share.length === 0) return selectItems(dataset, recipe, "train-all");
  const largest = Math.floor(
    share.reduce((most, item) => Math.max(most, shorterSide(item, recipe)), 0) / recipe.scale,
  );
  throw new DatasetError(
    `Every picture of ${dataset.name} is smaller than ${side}×${side} pixels. ` +
      (training && largest >= 4
        ? `Lower the patch to ${largest}, or use larger pictures.`
        : "Use larger pictures."),
  );
}

/** The item's LR file for this task, or undefined if the input is to be made from its HR picture. */
export function lrFileOf(item: Item, degradation: Degradation): LrFile | undefined {
  const source = sourceOf(item, degradation);
  if (source === "none") throw new DatasetError(`${item.hr} ${lacksInput(item, degradation)}`);
  return source === "made" ? undefined : source;
}

/** The part of the HR picture in use: what its LR file covers, in whole LR pixels. */
export function targetSize(item: Item, degradation: Degradation): Size {
  const { scale } = degradation;
  const lr = lrFileOf(item, degradation);
  if (lr && !lr.sameSize) return { width: lr.width * scale, height: lr.height * scale };
  const { width, height } = lr ?? item;
  return { width: width - (width % scale), height: height - (height % scale) };
}

function shorterSide(item: Item, degradation: Degradation): number {
  const { width, height } = targetSize(item, degradation);
  return Math.min(width, height);
}

function sourceOf({ lr }: Item, { task, scale, degradation }: Degradation): LrFile | "made" | "none" {
  if (task === "denoise" || task === "jpeg") return "made";
  const files = Object.values(lr);
  const file = lr[scale] ?? (task === "restore" ? files.find(({ sameSize }) => sameSize) : undefined);
  if (degradation === "realistic") return file && !file.bicubic ? file : "made";
  return file ?? (task === "sr" && files.every(({ bicubic }) => bicubic) ? "made" : "none");
}

function withInputs(dataset: Dataset, recipe: Recipe): { items: Item[]; skipped: Item[] } {
  const hasInput = (item: Item) => sourceOf(item, recipe) !== "none";
  const items = dataset.items.filter(hasInput);
  if (items.length === 0) throw new DatasetError(`${dataset.name} ${lacksInputAt(dataset.scales, recipe)}`);
  // RealSR keeps each scale in its own folders. Those of the other scales are not worth a mention.
  const folderOf = ({ hr }: Item) => foldersOf(hr).join("/");
  const folders = new Set(items.map(folderOf));
  return { items, skipped: dataset.items.filter((item) => !hasInput(item) && folders.has(folderOf(item))) };
}

const lacksInput = ({ lr }: Item, degradation: Degradation) =>
  lacksInputAt(Object.keys(lr).map(Number), degradation);

function lacksInputAt(scales: number[], { task, scale }: Degradation): string {
  if (task === "restore") {
    return 'has no same-size pairs to restore. Bring such pairs, or set the degradation to "realistic".';
  }
  if (scales.every((other) => other === 1)) {
    return `has same-size pairs, not LR pictures for ×${scale}. Choose the task "restore", or name the LR folder "x${scale}".`;
  }
  const named = scales.map((other) => `×${other}`).join(" and ");
  return `has its own LR pictures for ${named}, not ×${scale}. Change the scale, or use the HR pictures alone.`;
}
