// Folders whose names say neither HR nor LR, such as `1080p` and `270p`, until a layout names one of them.

import type { SourceFile } from "./dataset";
import { fold, foldersOf, namesSplit } from "./path-hints";

const partsOf = (folder: string) => folder.split(/[ _.-]+|(?<=[a-z])(?=[A-Z])/);

/** `trainB` and `valB` are both the side `B`. */
const sideOf = (folder: string): string =>
  partsOf(folder)
    .filter((part) => !namesSplit(part))
    .join("_") || folder;

/** One folder's name for each side that holds about half of the files. */
export function halves(files: SourceFile[]): string[] {
  const sides = new Map<string, { folder: string; count: number }>();
  for (const { path } of files) {
    for (const [side, folder] of new Map(foldersOf(path).map((name) => [sideOf(name), name]))) {
      const tally = sides.get(side) ?? { folder, count: 0 };
      tally.count++;
      sides.set(side, tally);
    }
  }
  const isHalf = (count: number) => count >= 0.4 * files.length && count <= 0.6 * files.length;
  return [...sides.values()].filter(({ count }) => isHalf(count)).map(({ folder }) => folder);
}

/** The words to read in place of folders' names, if the side of `lrFolder` has just one other beside it. */
export function wordsForSides(files: SourceFile[], lrFolder: string): Map<string, string[]> | undefined {
  const places = [...new Set(files.map(({ path }) => foldersOf(path).join("/")))].flatMap((place) =>
    place.split("/").map((name, depth, names) => ({ name, parent: names.slice(0, depth).join("/") })),
  );
  const isLr = (name: string) => sideOf(name) === sideOf(lrFolder);
  const parents = new Set(places.filter(({ name }) => isLr(name)).map(({ parent }) => parent));
  const names = places.filter(({ name, parent }) => name && parents.has(parent)).map(({ name }) => name);
  if (new Set(names.map(sideOf)).size !== 2) return undefined;
  return new Map(
    names.map((name) => [name, [...partsOf(name).filter(namesSplit).map(fold), isLr(name) ? "lr" : "hr"]]),
  );
}
