// The stored datasets behind a run or a study.

import { DatasetError } from "../datasets/dataset";
import type { DataIds } from "../storage/runs";
import type { Checkpoint } from "../training/checkpoint";
import { holdsExactly, type Use } from "../training/frozen-items";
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

  const { dataset: name, pictures } = checkpoint;
  const stored = await Promise.all(ids.map(async (id) => ({ id, ...(await openDataset(id)).dataset })));
  stored.sort((a, b) => Number(b.name === name) - Number(a.name === name));
  const holderOf = (use: Use, what: string) => {
    const holder = stored.find((dataset) => holdsExactly(dataset, checkpoint, use));
    if (holder) return holder.id;
    throw new DatasetError(
      `No dataset here has this run's ${what}, such as ${pictures[use][0]}. Drop them on the page, with any LR files, then resume.`,
    );
  };
  const train = holderOf("train", `training pictures from "${name}"`);
  const validation = pictures.validation.length > 0 ? holderOf("validation", "validation pictures") : "none";
  return { datasetId: train, validationId: validation === train ? undefined : validation };
}
