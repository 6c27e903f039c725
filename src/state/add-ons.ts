import { useEffect } from "react";
import { create } from "zustand";
import type { AddOnId } from "../metrics/add-ons";
import type { ListedAddOn } from "../worker/add-ons-api";
import { type Cancellable, showingProgress } from "./long-work";
import { notify, showFailure } from "./toasts";
import { connect } from "./worker-client";

const worker = connect("addOns", "library");

interface AddOnState {
  /** Unset until the store has answered. */
  addOns?: ListedAddOn[];
  fetching?: Cancellable;
}

const useAddOnState = create<AddOnState>(() => ({}));

const refresh = async () => useAddOnState.setState({ addOns: await worker.list() });

export function useAddOns(): AddOnState {
  useEffect(() => {
    refresh().catch(showFailure);
  }, []);
  return useAddOnState();
}

/** Those of `needed` that are not kept. Undefined until that is known. */
export function useMissingAddOns(needed: readonly AddOnId[]): ListedAddOn[] | undefined {
  const { addOns } = useAddOns();
  return needed.length === 0 ? [] : addOns?.filter(({ id, kept }) => !kept && needed.includes(id));
}

export const fetchAddOns = (addOns: ListedAddOn[]): Promise<void> =>
  showingProgress(
    "Fetching",
    (fetching) => useAddOnState.setState({ fetching }),
    async (options) => {
      for (const { id } of addOns) {
        await worker.download({ id }, options);
        await refresh();
      }
    },
  );

/** Keeps the file if it is an add-on, and says whether it was. */
export async function keepAddOn(file: File): Promise<boolean> {
  const addOn = await worker.keep({ file });
  if (!addOn) return false;
  await refresh();
  notify(`The add-on "${addOn.title}" is checked and kept.`);
  return true;
}

export async function removeAddOn(id: AddOnId): Promise<void> {
  await worker.remove({ id });
  await refresh();
}
