import { randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { type ByteStore, checkKey, StorageFullError } from "./byte-store";

const LOCK_FILE = ".lock";
const DRAFT = /^\.draft-[\da-f-]{36}$/;
const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];
const NO_ACCESS = ["EACCES", "EROFS"];

/** Node closes a file that nothing refers to, which would end its lock. */
const held = new Set<FileHandle>();

/** Keys are files under `directory`, which is made on the first write. */
export function diskBytes(directory: string): ByteStore {
  const placeOf = (key: string) => resolve(directory, checkKey(key));
  const namesIn = (folder: string) => readdir(placeOf(folder)).catch(unlessMissing([]));
  /** The lock files that this store holds, by folder. */
  const locks = new Map<string, FileHandle>();
  return {
    get: async (key) => readFile(placeOf(key)).catch(unlessMissing(undefined)),
    async put(entries) {
      const files = entries.map(([key, bytes]) => [placeOf(key), bytes] as const);
      for (const [folder, lock] of locks) {
        if (files.some(([path]) => path.startsWith(folder + sep))) await checkStillLocked(folder, lock);
      }
      await writeFilesSafely(files);
    },
    list: async (folder) => (await namesIn(folder)).filter((name) => /^\w[\w.-]*$/.test(name)),
    remove: async (key) => rm(placeOf(key), { recursive: true, force: true }),

    async lock(folder) {
      // The operating system's lock: it ends with the process, and does not lapse while a step runs long.
      const { tryLock } = await import("fs-native-extensions");
      const place = placeOf(folder);
      await mkdir(place, { recursive: true });
      const file = await open(join(place, LOCK_FILE), "a+");
      if (!tryLock(file.fd)) {
        await file.close();
        return undefined;
      }
      const abandoned = (await namesIn(folder)).filter((name) => DRAFT.test(name));
      for (const name of abandoned) await rm(join(place, name), { force: true });
      held.add(file);
      locks.set(place, file);
      return () => {
        held.delete(file);
        locks.delete(place);
        return file.close();
      };
    },
  };
}

/** A lock moves with its folder, and whatever has the old name by now belongs to someone else. */
async function checkStillLocked(folder: string, lock: FileHandle): Promise<void> {
  const there = await stat(join(folder, LOCK_FILE), { bigint: true }).catch(unlessMissing(undefined));
  if (there?.ino === (await lock.stat({ bigint: true })).ino) return;
  throw new Error(`${folder} was moved or deleted while in use. Go on from its last save, where it now is.`);
}

/** Each file is either as it was or wholly new, even after a crash. None changes unless all fit on the disk. */
export async function writeFilesSafely(files: (readonly [path: string, bytes: Uint8Array])[]): Promise<void> {
  const drafts = files.map(([path]) => join(dirname(path), `.draft-${randomUUID()}`));
  try {
    for (const [index, [path, bytes]] of files.entries()) {
      await mkdir(dirname(path), { recursive: true });
      await flushed(drafts[index], "wx", (file) => file.writeFile(bytes));
    }
    for (const [index, [path]] of files.entries()) await rename(drafts[index], path);
  } catch (cause) {
    await Promise.allSettled(drafts.map((draft) => rm(draft, { force: true })));
    if (NO_ACCESS.includes(codeOf(cause)))
      throw new Error(`${dirname(files[0][0])} cannot be written to. Check its permissions.`, { cause });
    if (!NO_ROOM.includes(codeOf(cause))) throw cause;
    throw new StorageFullError(
      `There is no room on the disk for ${dirname(files[0][0])}; what was saved before is safe. Free some space.`,
      { cause },
    );
  }
  // A rename is durable once its folder is flushed. Windows has no such call.
  if (process.platform === "win32") return;
  for (const folder of new Set(drafts.map(dirname))) await flushed(folder, "r");
}

async function flushed(
  path: string,
  flags: string,
  change?: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const file = await open(path, flags);
  try {
    await change?.(file);
    await file.sync();
  } finally {
    await file.close();
  }
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? "";

function unlessMissing<Value>(otherwise: Value): (error: unknown) => Value {
  return (error) => {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return otherwise;
    throw error;
  };
}
