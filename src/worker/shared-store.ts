import type { OpenStoredDataset } from "../storage/datasets";
import { indexedDbBytes } from "../storage/indexed-db";
import { openStore } from "../storage/store";
import { pictureWorkers } from "./picture-workers";

/** This worker's one store. Other workers and tabs see the same data. */
export const store = openStore(indexedDbBytes());

/** A stored dataset whose pictures are decoded off this thread. */
export const openDataset = (id: string): Promise<OpenStoredDataset> =>
  store.datasets.open(id, pictureWorkers);
