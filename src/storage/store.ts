import type { TuningStore } from "../compute/engine";
import type { AddOnId, AddOnSource } from "../metrics/add-ons";
import { type ByteStore, within } from "./byte-store";
import { Datasets } from "./datasets";
import { Models } from "./models";
import { Runs } from "./runs";
import { Studies } from "./studies";
import { tuningStore } from "./tuning";

/** Add-ons are kept as their publishers made them. */
export interface AddOnStore extends AddOnSource {
  list(): Promise<AddOnId[]>;
  add(id: AddOnId, bytes: Uint8Array): Promise<void>;
  remove(id: AddOnId): Promise<void>;
}

export interface Store {
  datasets: Datasets;
  runs: Runs;
  models: Models;
  studies: Studies;
  addOns: AddOnStore;
  tuning: TuningStore;
}

/** All that the studio keeps, on `indexedDbBytes()` or `diskBytes(directory)`. */
export function openStore(bytes: ByteStore): Store {
  const addOns = within(bytes, "add-ons");
  return {
    datasets: new Datasets(within(bytes, "datasets")),
    runs: new Runs(within(bytes, "runs")),
    models: new Models(within(bytes, "models")),
    studies: new Studies(within(bytes, "studies")),
    addOns: {
      list: () => addOns.list("") as Promise<AddOnId[]>,
      read: (id) => addOns.get(id),
      add: (id, file) => addOns.put([[id, file]]),
      remove: (id) => addOns.remove(id),
    },
    tuning: tuningStore(within(bytes, "tuning")),
  };
}
