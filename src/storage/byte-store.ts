export type Entry = readonly [key: string, bytes: Uint8Array];
export type Release = () => Promise<void>;

/** All that storage needs of IndexedDB or of a disk. Keys are paths, with `/` between folders. */
export interface ByteStore {
  get(key: string): Promise<Uint8Array | undefined>;
  /** Resolves once the entries are durable. If there is no room, it throws `StorageFullError` and changes nothing. */
  put(entries: readonly Entry[]): Promise<void>;
  /** The names directly inside a folder. */
  list(folder: string): Promise<string[]>;
  /** Removes an entry, or a folder with all that is in it. */
  remove(key: string): Promise<void>;
  /** Undefined while someone else holds the folder. A lock ends with its holder, however that ends. */
  lock(folder: string): Promise<Release | undefined>;
  /** Where that can be known without taking the lock. */
  isLocked?(folder: string): Promise<boolean>;
}

export class StorageFullError extends Error {
  override name = "StorageFullError";
}

/** Another tab or process is writing there. */
export class InUseError extends Error {
  override name = "InUseError";
}

const KEY = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

/** Users' names go into values, never keys. This holds to that, so that no key can leave its folder. */
export function checkKey(key: string): string {
  if (key === "" || KEY.test(key)) return key;
  throw new Error(`"${key}" is not the name of anything stored.`);
}

/** One folder of a store, as a store. */
export function within(store: ByteStore, folder: string): ByteStore {
  const inside = (key: string) => (key === "" ? folder : `${folder}/${key}`);
  return {
    get: (key) => store.get(inside(key)),
    put: (entries) => store.put(entries.map(([key, bytes]) => [inside(key), bytes])),
    list: (key) => store.list(inside(key)),
    remove: (key) => store.remove(inside(key)),
    lock: (key) => store.lock(inside(key)),
    isLocked: async (key) => (await store.isLocked?.(inside(key))) ?? false,
  };
}

/** Makes the caller the one writer of `store`, which holds a `thing` such as a run. */
export async function claim(store: ByteStore, thing: string): Promise<Release> {
  const release = await store.lock("");
  if (release) return release;
  throw new InUseError(`This ${thing} is in use in another tab or process. Stop it there first.`);
}

export async function whileClaimed<Result>(
  store: ByteStore,
  thing: string,
  act: () => Promise<Result>,
): Promise<Result> {
  const release = await claim(store, thing);
  try {
    return await act();
  } finally {
    await release();
  }
}
