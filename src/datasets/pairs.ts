import { Draws } from "../recipe/random";
import type { Degradation } from "../recipe/schema";
import { DatasetError, type Item, type Pair } from "./dataset";
import type { PairJob } from "./picture-work";
import { lrFileOf, type OpenDataset, targetSize } from "./selection";

/** The whole picture and its input. Noise and the realistic degradation are fixed by the picture's name. */
export async function loadPair(data: OpenDataset, item: Item, degradation: Degradation): Promise<Pair> {
  const seed = new Draws(0, item.name.normalize("NFC")).integer(2 ** 31);
  const pair = await withFiles(data, item, degradation, (job) => data.work.makePair({ ...job, seed }));
  return { name: item.name, ...pair };
}

/** Reads an item's files for `use`. They were checked at import, but may have changed on disk since. */
export async function withFiles<Result>(
  data: OpenDataset,
  item: Item,
  degradation: Degradation,
  use: (job: Omit<PairJob, "seed">) => Promise<Result>,
): Promise<Result> {
  const lrFile = lrFileOf(item, degradation);
  try {
    const [hr, lr] = await Promise.all([data.read(item.hr), lrFile && data.read(lrFile.path)]);
    return await use({ hr, lr, size: targetSize(item, degradation), degradation });
  } catch (cause) {
    throw new DatasetError(`${item.hr}${lrFile ? " or its LR file" : ""}: ${(cause as Error).message}`, {
      cause,
    });
  }
}
