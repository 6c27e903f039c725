import type { Item, Problem, Split } from "./dataset";
import { groupBy } from "./group-by";
import { alikePairs, distance, type Signature, sketchSearch } from "./likeness";

/** An item, with what the importer saw of it. */
export interface SeenItem {
  item: Item;
  scene: string;
  signature: Signature;
  blank: boolean;
}

/** Validation pictures are scored often, so they are few. */
const HELD_OUT = { share: 0.05, most: 10, smallestSide: 32 };
const DISTANCE = { samePicture: 0.08, sameScene: 0.3, nextFrame: 0.6 };

/** The validation pictures for a set that names none: whole groups of look-alikes, spread over the set. */
export function chooseHoldOut(seen: SeenItem[]): Item[] {
  const scorable = ({ item, blank }: SeenItem) =>
    !blank && Math.min(item.width, item.height) >= HELD_OUT.smallestSide;
  const wanted = Math.min(HELD_OUT.most, Math.ceil(HELD_OUT.share * seen.length));
  const groups = groupLookAlikes(seen).filter(
    (group) => group.every(scorable) && 2 * group.length <= seen.length,
  );
  // One unbroken shot: its last frames are the furthest from most of the rest.
  if (groups.length === 0) {
    const usable = seen.filter(scorable);
    return usable.slice(Math.max(1, usable.length - wanted)).map(({ item }) => item);
  }

  const smallest = groups.reduce((size, group) => Math.min(size, group.length), seen.length);
  const small = groups.filter((group) => group.length <= Math.max(smallest, wanted / 2));
  const meanSize = small.flat().length / small.length;
  const count = Math.min(small.length, Math.max(1, Math.floor(wanted / meanSize)));
  const spread = Array.from(
    { length: count },
    (_, index) => small[Math.floor(((index + 0.5) * small.length) / count)],
  );
  return spread.flat().map(({ item }) => item);
}

/** Validation pictures that are also trained on, and so would flatter the scores. */
export function findLeaks(seen: SeenItem[]): Problem[] {
  const leaks = new Map<Item, Item>();
  const signatures = seen.map(({ signature }) => signature);
  for (const pair of [...nextFrames(signatures), ...alikePairs(signatures, DISTANCE.samePicture)]) {
    const [a, b] = pair.map((index) => seen[index].item);
    if (a.split !== b.split) leaks.set(...(a.split === "validation" ? ([a, b] as const) : ([b, a] as const)));
  }
  const inSplit = (split: Split) => seen.map(({ item }) => item).filter((item) => item.split === split);
  const allCopies = inSplit("train").every(isCopyOf(inSplit("validation")));
  function reasonFor(validation: Item, train: Item): string {
    if (validation.fingerprint !== train.fingerprint)
      return `looks like ${train.hr}, which is trained on, so scores will be too high. Remove one.`;
    return allCopies
      ? `is the same as ${train.hr}, which is trained on for want of others, so scores will be too high.`
      : `is the same as ${train.hr}, which is therefore not trained on.`;
  }
  return Array.from(leaks, ([validation, train]) => ({
    file: validation.hr,
    reason: `This validation picture ${reasonFor(validation, train)}`,
  }));
}

/** Gives a test for the copies of these pictures. */
export function isCopyOf(items: Item[]): (item: Item) => boolean {
  const known = new Set(items.map(({ fingerprint }) => fingerprint));
  return ({ fingerprint }) => fingerprint !== undefined && known.has(fingerprint);
}

/** The training picture that each validation picture looks like, if any. They may be of two datasets. */
export function findLookAlikes(validation: Item[], train: Item[]): Map<Item, Item> {
  const search = sketchSearch(
    validation.map(({ sketch }) => sketch),
    DISTANCE.samePicture,
  );
  const found = new Map<Item, Item>();
  for (const item of train) {
    for (const index of item.sketch ? search(item.sketch) : []) found.set(validation[index], item);
  }
  return found;
}

/** Neighbours by name that look like frames of one shot. */
function* nextFrames(signatures: Signature[]): Generator<[number, number]> {
  for (let index = 1; index < signatures.length; index++) {
    if (distance(signatures[index - 1], signatures[index]) <= DISTANCE.nextFrame) yield [index - 1, index];
  }
}

function groupLookAlikes(seen: SeenItem[]): SeenItem[][] {
  const parents = seen.map((_, index) => index);
  function rootOf(start: number): number {
    let index = start;
    while (parents[index] !== index) {
      parents[index] = parents[parents[index]];
      index = parents[index];
    }
    return index;
  }
  function join(a: number, b: number): void {
    parents[rootOf(b)] = rootOf(a);
  }

  const signatures = seen.map(({ signature }) => signature);
  for (const [a, b] of [...alikePairs(signatures, DISTANCE.sameScene), ...nextFrames(signatures)]) join(a, b);
  for (const members of groupBy(seen.keys(), (index) => seen[index].scene).values()) {
    for (const member of members) join(members[0], member);
  }
  return Array.from(groupBy(seen.keys(), rootOf).values(), (members) => members.map((index) => seen[index]));
}
