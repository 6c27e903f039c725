import { useEffect } from "react";
import { create } from "zustand";
import type { AddOnId } from "../metrics/add-ons";
import type { ListedAddOn } from "../worker/add-ons-api";
import type { Activity } from "../worker/task";
import { notify, showFailure } from "./toasts";
import { connect } from "./worker-client";

const worker = connect("addOns", "library");

interface AddOnState {
  /** Unset until the store has answered. */
  addOns?: ListedAddOn[];
  fetching?: Activity & { cancel(): void };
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

export async function fetchAddOns(addOns: ListedAddOn[]): Promise<void> {
  const controller = new AbortController();
  const onEvent = (progress: Activity) =>
    useAddOnState.setState({ fetching: { ...progress, cancel: () => controller.abort() } });
  try {
    for (const { id, title } of addOns) {
      onEvent({ activity: `Fetching ${title}`, done: 0, total: 0 });
      await worker.download({ id }, { signal: controller.signal, onEvent });
      await refresh();
    }
  } finally {
    useAddOnState.setState({ fetching: undefined });
  }
}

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
