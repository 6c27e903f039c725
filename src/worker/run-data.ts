// The stored datasets behind a run.

import type { DataIds } from "../storage/runs";
import { holdsAll } from "../training/run-items";
import type { RunData } from "../training/run-types";
import { openDataset, store } from "./shared-store";

export async function openRunData({ datasetId, validationId }: DataIds): Promise<RunData> {
  const train = await openDataset(datasetId);
  if (validationId === undefined || validationId === "none") return { train, validation: validationId };
  return { train, validation: await openDataset(validationId) };
}

/** A run that was imported, or whose datasets were deleted, takes any stored ones that hold its pictures. */
export async function findRunData(runId: string): Promise<DataIds> {
  const { datasetId, validationId } = await store.runs.summary(runId);
  const ids = (await store.datasets.list()).map(({ id }) => id);
  const isStored = (id?: string) => id === undefined || id === "none" || ids.includes(id);
  if (isStored(datasetId) && isStored(validationId)) return { datasetId, validationId };

  const { dataset: name, pictures } = await store.runs.checkpoint(runId);
  const stored = await Promise.all(ids.map(async (id) => ({ id, ...(await openDataset(id)).dataset })));
  stored.sort((a, b) => Number(b.name === name) - Number(a.name === name));
  const holderOf = (paths: string[], what: string) => {
    const holder = stored.find(({ items }) => holdsAll(items, paths));
    if (holder) return holder.id;
    throw new Error(
      `No dataset here has this run's ${what}, such as ${paths[0]}. Drop them on the page, then resume.`,
    );
  };
  return {
    datasetId: holderOf(pictures.train, `training pictures from "${name}"`),
    validationId:
      pictures.validation.length > 0 ? holderOf(pictures.validation, "validation pictures") : "none",
  };
}
