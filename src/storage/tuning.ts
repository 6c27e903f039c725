import type { TuningStore } from "../compute/engine";
import { type ByteStore, StorageFullError } from "./byte-store";
import { readRecord, record } from "./records";

const keyOf = (adapter: string) => `kernels-${adapter.replace(/\W+/g, "-").slice(0, 200)}.json`;

export const tuningStore = (store: ByteStore): TuningStore => ({
  load: (adapter) => readRecord(store, keyOf(adapter)),
  // The timings can be taken again, so a full disk need not stop the work at hand.
  save: (adapter, choices) =>
    store.put([record(keyOf(adapter), choices)]).catch((error) => {
      if (!(error instanceof StorageFullError)) throw error;
    }),
});
