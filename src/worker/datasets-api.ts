import type { Dataset } from "../datasets/dataset";
import { AmbiguousLayoutError, PLAIN } from "../datasets/dataset";
import { expandZips } from "../datasets/zip";
import type { OpenStoredDataset, StoredDataset } from "../storage/datasets";
import type { Listed } from "../storage/records";
import { pictureWorkers } from "./picture-workers";
import { openDataset, store } from "./shared-store";
import type { Activity, PickedFile, Task } from "./task";

export type ListedDataset = Listed<StoredDataset>;

export interface ImportRequest {
  /** A new dataset's name, or the id of one to add to. */
  into: { name: string } | { id: string };
  files: PickedFile[];
  layout?: string;
}

export interface LayoutQuestion {
  question: string;
  choices: { layout: string; label: string }[];
  /** The files are LR pictures whose HR pictures have not come. */
  lacksHr: boolean;
}

const PROGRESS_MILLISECONDS = 100;

let sweeping: Promise<void> | undefined;

export async function list(): Promise<ListedDataset[]> {
  sweeping ??= store.datasets.sweep();
  await sweeping;
  return store.datasets.list();
}

export async function importFiles(
  { into, files, layout }: ImportRequest,
  { signal, emit }: Task<Activity>,
): Promise<ListedDataset | LayoutQuestion> {
  let toldAt = 0;
  function onProgress(done: number, total: number) {
    if (done < total && performance.now() - toldAt < PROGRESS_MILLISECONDS) return;
    toldAt = performance.now();
    emit({ activity: "Checking pictures", done, total });
  }
  const sources = await expandZips(files.map(({ path, file }) => ({ path, blob: file })));
  const options = { work: pictureWorkers, layout, signal, onProgress };
  try {
    if ("name" in into)
      return await store.datasets.summary(await store.datasets.add(into.name, sources, options));
    await store.datasets.extend(into.id, sources, options);
    return await store.datasets.summary(into.id);
  } catch (error) {
    if (error instanceof AmbiguousLayoutError) return questionOf(error);
    throw error;
  }
}

function questionOf({ question, choices }: AmbiguousLayoutError): LayoutQuestion {
  const labelOf = (layout: string) => (layout === PLAIN ? "Take all as HR pictures" : `LR is in ${layout}`);
  return {
    question,
    choices: choices.map((layout) => ({ layout, label: labelOf(layout) })),
    lacksHr: choices.every((layout) => layout === PLAIN),
  };
}

/** The dataset last described, so that scrolling through thumbnails does not read its manifest again. */
let shown: { id: string; opening: Promise<OpenStoredDataset> } | undefined;

export async function describe({ id }: { id: string }): Promise<Dataset> {
  shown = { id, opening: openDataset(id) };
  return (await shown.opening).dataset;
}

/** A small JPEG of the HR picture at `path`. */
export async function thumbnail({ id, path }: { id: string; path: string }): Promise<Uint8Array | undefined> {
  if (shown?.id !== id) shown = { id, opening: openDataset(id) };
  return (await shown.opening).thumbnail(path);
}

interface Dependant {
  id: string;
  name: string;
  kind: string;
  isTraining: boolean;
}

/** The runs and studies that train or validate on a dataset. */
export async function dependants(dataset: { id: string }): Promise<Dependant[]> {
  const found: Dependant[] = [];
  for (const [kind, collection] of Object.entries({ run: store.runs, study: store.studies })) {
    for (const { id, name, datasetId, validationId } of await collection.list()) {
      if ([datasetId, validationId].includes(dataset.id))
        found.push({ id, name, kind, isTraining: await collection.hasWriter(id) });
    }
  }
  return found;
}

export const rename = ({ id, name }: { id: string; name: string }): Promise<void> =>
  store.datasets.rename(id, name);

export async function remove({ id }: { id: string }): Promise<void> {
  const user = (await dependants({ id })).find(({ isTraining }) => isTraining);
  if (user) throw new Error(`The ${user.kind} "${user.name}" is training on this dataset. Pause it first.`);
  await store.datasets.remove(id);
}
