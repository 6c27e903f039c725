import { readFile } from "node:fs/promises";
import { parseJsonFile } from "../recipe/parse";

const causes: Record<string, string> = {
  ENOENT: "does not exist. Check the path",
  EISDIR: "is a folder. Name a file",
};

/** A file that the user named. */
export const readInput = (path: string): Promise<Uint8Array> =>
  readFile(path).catch(({ code = "" }: NodeJS.ErrnoException) => {
    throw new Error(`${path} ${causes[code] ?? `cannot be read (${code})`}.`);
  });

/** A recipe or study file. What `check` finds wrong with it is told with the file's name. */
export async function readJson<Value>(path: string, check: (value: unknown) => Value): Promise<Value> {
  const value = parseJsonFile(await readInput(path), path);
  try {
    return check(value);
  } catch (cause) {
    throw new Error(`${path}: ${(cause as Error).message}`, { cause });
  }
}
