// The stored datasets behind a run or a study.

import type { Dataset } from "../datasets/dataset";
import type { DataIds } from "../storage/runs";
import type { Checkpoint } from "../training/checkpoint";
import type { RunData } from "../training/run-types";
import { openDataset, store } from "./shared-store";

export async function openRunData({ datasetId, validationId }: DataIds): Promise<RunData> {
  const train = await openDataset(datasetId);
  if (validationId === undefined || validationId === "none") return { train, validation: validationId };
  return { train, validation: await openDataset(validationId) };
}

export const findRunData = async (id: string): Promise<DataIds> =>
  findData(await store.runs.summary(id), () => store.runs.checkpoint(id));

/** Work that was imported, or whose datasets were deleted, takes any stored ones that hold its checkpoint's pictures. */
export async function findData(
  { datasetId, validationId }: DataIds,
  readCheckpoint: () => Promise<Checkpoint | undefined>,
): Promise<DataIds> {
  const ids = (await store.datasets.list()).map(({ id }) => id);
  const isStored = (id?: string) => id === undefined || id === "none" || ids.includes(id);
  const checkpoint = isStored(datasetId) && isStored(validationId) ? undefined : await readCheckpoint();
  if (!checkpoint) return { datasetId, validationId };

  const { dataset: name, pictures, lrFiles } = checkpoint;
  const stored = await Promise.all(ids.map(async (id) => ({ id, ...(await openDataset(id)).dataset })));
  stored.sort((a, b) => Number(b.name === name) - Number(a.name === name));
  const holderOf = (use: keyof typeof pictures, what: string) => {
    const paths = [...(lrFiles?.[use] ?? []), ...pictures[use]];
    const holder = stored.find((dataset) => holdsExactly(dataset, paths));
    if (holder) return holder.id;
    throw new Error(
      `No dataset here has this run's ${what}, such as ${paths[0]}. Drop them on the page, then resume.`,
    );
  };
  const train = holderOf("train", `training pictures from "${name}"`);
  const validation = pictures.validation.length > 0 ? holderOf("validation", "validation pictures") : "none";
  return { datasetId: train, validationId: validation === train ? undefined : validation };
}

/** Nobody named this dataset, so the outer folder counts too: `1.png` is in many. */
function holdsExactly({ items }: Dataset, paths: string[]): boolean {
  const held = new Set(items.flatMap(({ hr, lr }) => [hr, ...Object.values(lr).map(({ path }) => path)]));
  return paths.every((path) => held.has(path));
}
