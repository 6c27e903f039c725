import { create } from "zustand";

interface StorageUse {
  /** In bytes, with the offline copy of the studio. Unset on plain HTTP, where browsers do not tell. */
  usage?: number;
  quota?: number;
  /** The browser has promised not to clear the data when the disk runs low. */
  persistent?: boolean;
}

export const useStorageUse = create<StorageUse>(() => ({}));

export async function measureStorage(): Promise<void> {
  const { usage, quota } = (await navigator.storage?.estimate()) ?? {};
  useStorageUse.setState({ usage, quota, persistent: await navigator.storage?.persisted() });
}

export async function askToPersist(): Promise<boolean> {
  const persistent = (await navigator.storage?.persist()) ?? false;
  useStorageUse.setState({ persistent });
  return persistent;
}
