import { type IDBPDatabase, type IDBPObjectStore, openDB } from "idb";
import { type ByteStore, checkKey, StorageFullError } from "./byte-store";
import { isLockedInAnyTab, lockAcrossTabs } from "./tab-lock";

const DATABASE = "sr-studio";
const TABLE = "entries";

type Table = IDBPObjectStore<unknown, [typeof TABLE], typeof TABLE, "readwrite">;

export function indexedDbBytes(): ByteStore {
  let opening: Promise<IDBPDatabase> | undefined;
  const forget = () => {
    opening = undefined;
  };
  function database(): Promise<IDBPDatabase> {
    opening ??= openDB(DATABASE, 1, {
      upgrade: (fresh) => fresh.createObjectStore(TABLE),
      terminated: forget,
    });
    return opening;
  }

  async function write(change: (table: Table) => Promise<unknown>[]): Promise<void> {
    const transaction = (await database()).transaction(TABLE, "readwrite", { durability: "strict" });
    const outcomes = await Promise.allSettled([...change(transaction.store), transaction.done]);
    const errors = outcomes.flatMap((outcome) =>
      outcome.status === "rejected" ? [outcome.reason as Error] : [],
    );
    if (errors.length === 0) return;
    const cause = transaction.error ?? errors[0];
    if (cause.name !== "QuotaExceededError") throw cause;
    throw new StorageFullError(
      "The browser's storage is full; what was saved before is safe. Delete a dataset or a run, or free some disk space.",
      { cause },
    );
  }

  return {
    async get(key) {
      const buffer: ArrayBuffer | undefined = await (await database()).get(TABLE, checkKey(key));
      return buffer && new Uint8Array(buffer);
    },

    async put(entries) {
      const values = entries.map(([key, bytes]) => [checkKey(key), ownBuffer(bytes)] as const);
      await write((table) => values.map(([key, buffer]) => table.put(buffer, key)));
    },

    async list(folder) {
      const names = new Set<string>();
      const { store } = (await database()).transaction(TABLE);
      let cursor = await store.openKeyCursor(contentsOf(folder));
      while (cursor) {
        const [name, ...deeper] = String(cursor.key)
          .slice(folder.length + 1)
          .split("/");
        names.add(name);
        cursor = await cursor.continue(deeper.length > 0 ? pastFolder(`${folder}/${name}`) : undefined);
      }
      return [...names];
    },

    remove: (key) => write((table) => [table.delete(checkKey(key)), table.delete(contentsOf(key))]),

    lock: (folder) => lockAcrossTabs(`${DATABASE}/${folder}`),
    isLocked: (folder) => isLockedInAnyTab(`${DATABASE}/${folder}`),
  };
}

/** "0" is the character after "/". */
const pastFolder = (folder: string) => `${folder}0`;
const contentsOf = (folder: string) => IDBKeyRange.bound(`${folder}/`, pastFolder(folder), false, true);

/** IndexedDB would store the whole buffer behind a view. */
const ownBuffer = (bytes: Uint8Array) =>
  bytes.byteLength === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;
