import { isUtf8 } from "node:buffer";
import { open, readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { Reader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { withoutCopies } from "./copies";
import { DatasetError, type SourceFile } from "./dataset";
import { MAX_FILES, TOO_MANY_FILES } from "./limits";
import { isSystemFile } from "./path-hints";
import { isZip, listZip, refusedFile } from "./zip";

/** The files in these folders, files and zips. Their paths begin with the name of what was given. */
export async function listFiles(paths: string[]): Promise<SourceFile[]> {
  const places = paths.map((path) => resolve(path));
  const base = commonFolder(places.map(dirname));
  const files: SourceFile[] = [];
  // Links are followed, but never back into a folder that the walk is in.
  const ancestors = new Set<string>();

  /** `onDisk` is the place in bytes, which need not be UTF-8. */
  async function visit(place: string, onDisk: Buffer): Promise<void> {
    const path = relative(base, place).replaceAll(sep, "/");
    if (isSystemFile(path)) return;
    if (files.length > MAX_FILES) throw new DatasetError(TOO_MANY_FILES);
    try {
      const entry = await stat(onDisk, { bigint: true });
      const size = Number(entry.size);
      const identity = `${entry.dev}:${entry.ino}`;
      if (entry.isDirectory() && !ancestors.has(identity)) {
        const names = await readdir(onDisk, "buffer");
        const named = names.map((bytes) => ({ name: textOf(bytes), bytes }));
        ancestors.add(identity);
        for (const { name, bytes } of named.sort((a, b) => (a.name < b.name ? -1 : 1)))
          await visit(join(place, name), Buffer.concat([onDisk, Buffer.from(sep), bytes]));
        ancestors.delete(identity);
      } else if (entry.isFile() && isZip(path)) {
        for (const file of await listZip(path, new DiskReader(onDisk, size))) files.push(file);
      } else if (entry.isFile()) {
        files.push({ path, size, read: () => readFile(onDisk) });
      }
    } catch (error) {
      if (error instanceof DatasetError) throw error;
      const { code } = error as NodeJS.ErrnoException;
      const cause =
        code === "ENOENT"
          ? "does not exist. Check the path"
          : `cannot be read (${code}). Check its permissions`;
      if (places.includes(place)) throw new DatasetError(`${place} ${cause}.`);
      files.push(refusedFile(path, `It ${cause}.`));
    }
  }

  for (const place of places) await visit(place, Buffer.from(place));
  return withoutCopies(files);
}

/** A name in an older encoding is spelt as in a URL, `caf%E9.png`, which keeps any two of them apart. */
const textOf = (name: Buffer): string =>
  isUtf8(name)
    ? name.toString()
    : name
        .toString("latin1")
        .replace(/\P{ASCII}/gu, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

function commonFolder(folders: string[]): string {
  let base = folders[0];
  const isOutside = (folder: string) => relative(base, folder).split(sep)[0] === "..";
  while (folders.some(isOutside)) base = dirname(base);
  return base;
}

/** Node 20's `openAsBlob` gets the size of a file over 4 GiB wrong, so zips are read by position. */
class DiskReader extends Reader<Buffer> {
  constructor(
    private readonly place: Buffer,
    size: number,
  ) {
    super(place);
    this.size = size;
  }

  override async readUint8Array(position: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - position)));
    const file = await open(this.place);
    try {
      const { bytesRead } = await file.read(bytes, 0, bytes.length, position);
      return bytes.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  }
}
