// A run keeps to the files that it began with, whatever has joined its datasets since.
import { lrFileOf, type OpenDataset } from "../datasets/selection";
import type { Recipe } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import type { RunState } from "./checkpoint";
import type { PictureSet, RunSets } from "./run-items";
import type { RunData } from "./run-types";

type FrozenPaths = Pick<RunState, "pictures" | "lrFiles">;

/** The paths of every file that `recipe` reads. */
export function freeze({ train, validation }: RunSets, recipe: Recipe): FrozenPaths {
  const hrPaths = ({ items }: PictureSet) => items.map(({ hr }) => hr);
  const lrPaths = ({ items }: PictureSet, scales: number[]) =>
    [...new Set(scales)].flatMap((scale) => {
      const degradation = { ...recipe, scale };
      return items.flatMap((item) => lrFileOf(item, degradation)?.path ?? []);
    });
  const trainedScales = stagesOf(recipe).map(({ scale }) => scale);
  return {
    pictures: { train: hrPaths(train), validation: hrPaths(validation) },
    lrFiles: { train: lrPaths(train, trainedScales), validation: lrPaths(validation, [recipe.scale]) },
  };
}

/** Throws, naming a file, if any is gone. */
export function frozenItems({ pictures, lrFiles }: FrozenPaths, { train, validation }: RunData): RunSets {
  const other = typeof validation === "object" ? validation : train;
  const training = pick(train, pictures.train, lrFiles?.train);
  const validating = pick(other, pictures.validation, lrFiles?.validation);
  // Another set's `0001.png` must not be mistaken for the training picture of that name.
  const trained = new Set(other === train ? training.items.map(({ hr }) => hr) : []);
  if (validating.items.some(({ hr }, index) => hr !== pictures.validation[index] && trained.has(hr)))
    throw new Error(`This run validates on other pictures than those of ${train.dataset.name}.`);
  return { train: training, validation: validating };
}

function pick(data: OpenDataset, hrPaths: string[], lrPaths?: string[]): PictureSet {
  const byHr = new Map(data.dataset.items.map((item) => [item.hr, item]));
  const moved = !hrPaths.some((path) => byHr.has(path));
  function findAll<Thing>(paths: string[], byPath: Map<string, Thing>): Thing[] {
    const findMoved = moved ? movedFinder(byPath) : undefined;
    return paths.map((path) => {
      const found = byPath.get(path) ?? findMoved?.(path);
      if (found) return found;
      throw new Error(
        `This run uses ${path}, which ${data.dataset.name} no longer has. Put it back to go on.`,
      );
    });
  }

  const items = findAll(hrPaths, byHr);
  if (!lrPaths) return { data, items };
  const byLr = new Map(items.flatMap(({ lr }) => Object.values(lr).map((file) => [file.path, file])));
  const used = new Set(findAll(lrPaths, byLr));
  return {
    data,
    items: items.map((item) => ({
      ...item,
      lr: Object.fromEntries(Object.entries(item.lr).filter(([, file]) => used.has(file))),
    })),
  };
}

/** A run that moves to another browser or machine may find its pictures in a folder of another name, or in none. */
function movedFinder<Thing>(byPath: Map<string, Thing>): (path: string) => Thing | undefined {
  const inner = (path: string) => path.slice(path.indexOf("/") + 1);
  const byInnerPath = new Map([...byPath].map(([path, thing]) => [inner(path), thing]));
  // Where only the outer folders tell pictures apart, as `train` and `val` may, they cannot be ignored.
  if (byInnerPath.size < byPath.size) byInnerPath.clear();
  return (path) => byInnerPath.get(path) ?? byPath.get(inner(path)) ?? byInnerPath.get(inner(path));
}
