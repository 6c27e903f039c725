// A run keeps to the files that it began with, whatever has joined its datasets since.
import { type Dataset, DatasetError, type Item } from "../datasets/dataset";
import { groupBy } from "../datasets/group-by";
import { lrFileOf, type OpenDataset } from "../datasets/selection";
import type { Recipe } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import type { Checkpoint, RunState, Source } from "./checkpoint";
import type { PictureSet, RunSets } from "./run-items";
import type { RunData } from "./run-types";

type Frozen = Pick<RunState, "pictures" | "sources">;
export type Use = keyof RunSets;
/** A picture as the run used it, or why that is no longer to be had. */
type Found = Item | { fault: string };

const isItem = (found: Found): found is Item => !("fault" in found);

/** Every file that `recipe` reads. */
export function freeze({ train, validation }: RunSets, recipe: Recipe): Frozen {
  const hrPaths = ({ items }: PictureSet) => items.map(({ hr }) => hr);
  function sourcesOf({ items }: PictureSet, scales: number[]): Source[] {
    const degradations = [...new Set(scales)].map((scale) => ({ ...recipe, scale }));
    return items.map((item) => [
      item.fingerprint ?? null,
      ...degradations.flatMap((degradation) => lrFileOf(item, degradation)?.path ?? []),
    ]);
  }
  const trainedScales = stagesOf(recipe).map(({ scale }) => scale);
  return {
    pictures: { train: hrPaths(train), validation: hrPaths(validation) },
    sources: { train: sourcesOf(train, trainedScales), validation: sourcesOf(validation, [recipe.scale]) },
  };
}

/** Throws, naming a file, if any is gone or has changed. */
export function frozenItems(frozen: Frozen, data: RunData): RunSets {
  const [train, validation] = (["train", "validation"] as const).map((use) => {
    const open = dataFor(use, data);
    const items = findAll(frozen, use, open.dataset).map((found) => {
      if (isItem(found)) return found;
      throw new DatasetError(`This run uses ${found.fault}`);
    });
    return { data: open, items };
  });
  // Another set's `0001.png` must not be mistaken for the training picture of that name.
  const trained = new Set(train.data === validation.data ? train.items.map(({ hr }) => hr) : []);
  if (validation.items.some(({ hr }, index) => hr !== frozen.pictures.validation[index] && trained.has(hr)))
    throw new DatasetError(`This run validates on other pictures than those of ${train.data.dataset.name}.`);
  return { train, validation };
}

/** For a dataset that nobody named, where the outer folder counts too: `1.png` is in many. */
export const holdsExactly = (dataset: Dataset, frozen: Frozen, use: Use): boolean =>
  findAll(frozen, use, dataset).every(
    (found, index) => isItem(found) && found.hr === frozen.pictures[use][index],
  );

/** The run without the pictures that are gone or have changed. */
export function withoutLostPictures(checkpoint: Checkpoint, data: RunData): Checkpoint {
  const [train, validation] = (["train", "validation"] as const).map((use) => {
    const open = dataFor(use, data);
    const items = findAll(checkpoint, use, open.dataset).filter(isItem);
    const { length } = checkpoint.pictures[use];
    if (items.length === 0 && length > 0)
      throw new DatasetError(`${open.dataset.name} has none of this run's ${use} pictures.`);
    return { data: open, items, hasShrunk: items.length < length };
  });
  return {
    ...checkpoint,
    ...freeze({ train, validation }, checkpoint.recipe),
    // Maps go by a picture's place in the list.
    ...(train.hasShrunk && { mapped: 0 }),
    ...(validation.hasShrunk && { final: undefined }),
  };
}

const dataFor = (use: Use, { train, validation }: RunData): OpenDataset =>
  use === "validation" && typeof validation === "object" ? validation : train;

function findAll({ pictures, sources }: Frozen, use: Use, dataset: Dataset): Found[] {
  const { name, items, formerItems = [], problems } = dataset;
  const byPath = groupBy([...items, ...formerItems], ({ hr }) => hr);
  const moved = !pictures[use].some((path) => byPath.has(path));
  const versionsAt = moved ? movedFinder(byPath) : (path: string) => byPath.get(path);
  const reasons = new Map(problems.map(({ file, reason }) => [file, reason]));
  const lacking = (path: string) => ({
    fault: reasons.has(path)
      ? `${path}, which is now left out. ${reasons.get(path)}`
      : `${path}, which ${name} no longer has. Put it back to go on.`,
  });

  function asUsed(item: Item, [fingerprint, ...lrPaths]: Source): Found {
    if (fingerprint !== (item.fingerprint ?? null))
      return { fault: `another picture than ${item.hr} now holds. Put the first back to go on.` };
    const lr: Item["lr"] = {};
    for (const lrPath of lrPaths) {
      const file = Object.entries(item.lr).find(([, { path }]) => isSameFile(path, lrPath, moved));
      if (!file) return lacking(lrPath);
      lr[Number(file[0])] = file[1];
    }
    return { ...item, lr };
  }

  return pictures[use].map((path, index) => {
    const source = sources?.[use][index];
    const versions = versionsAt(path)?.map((item) => (source ? asUsed(item, source) : item));
    return versions?.find(isItem) ?? versions?.[0] ?? lacking(path);
  });
}

const inner = (path: string) => path.slice(path.indexOf("/") + 1);

const isSameFile = (path: string, frozen: string, moved: boolean) =>
  path === frozen || (moved && [path, inner(path)].some((part) => part === frozen || part === inner(frozen)));

/** A run that moves to another browser or machine may find its pictures in a folder of another name, or in none. */
function movedFinder(byPath: Map<string, Item[]>): (path: string) => Item[] | undefined {
  const byInnerPath = new Map([...byPath].map(([path, versions]) => [inner(path), versions]));
  // Where only the outer folders tell pictures apart, as `train` and `val` may, they cannot be ignored.
  if (byInnerPath.size < byPath.size) byInnerPath.clear();
  return (path) => byInnerPath.get(path) ?? byPath.get(inner(path)) ?? byInnerPath.get(inner(path));
}
