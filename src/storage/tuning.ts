import type { KernelChoices, TuningStore } from "../compute/engine";
import type { ByteStore } from "./byte-store";
import { DamagedRecordError, readRecord, record } from "./records";

const keyOf = (adapter: string) => `kernels-${adapter.replace(/\W+/g, "-").slice(0, 200)}.json`;

/** The timings can be taken again, so a store that fails need not stop the work at hand. */
export const tuningStore = (store: ByteStore): TuningStore => ({
  load: (adapter) =>
    readRecord<KernelChoices>(store, keyOf(adapter)).catch((error) => {
      if (!(error instanceof DamagedRecordError)) throw error;
      return undefined;
    }),
  save: (adapter, choices) => store.put([record(keyOf(adapter), choices)]).catch(() => {}),
});
