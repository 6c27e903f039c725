import type { FileEntry, Reader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { DatasetError, type SourceFile } from "./dataset";
import { gigabytes, MAX_FILES, MAX_UNPACKED_BYTES, TOO_MANY_FILES } from "./limits";
import { isSystemFile, namesRole } from "./path-hints";

/** Loaded on first use, as the studio's first screen opens the store but no zip. */
export const zipLibrary = () => import("@zip.js/zip.js/lib/zip-core-native.js");

export const isZip = (path: string): boolean => /\.zip$/i.test(path) && !isSystemFile(path);

/** The files, with each zip replaced by its entries. An entry is unpacked only when it is read. */
export async function expandZips(files: { path: string; blob: Blob }[]): Promise<SourceFile[]> {
  const { BlobReader } = await zipLibrary();
  const lists: SourceFile[][] = [];
  for (const { path, blob } of files) {
    const read = async () => new Uint8Array(await blob.arrayBuffer());
    lists.push(isZip(path) ? await listZip(path, new BlobReader(blob)) : [{ path, size: blob.size, read }]);
  }
  return lists.flat();
}

/** A zip that cannot be used comes back as one refused file, so that the files beside it still are. */
export async function listZip(path: string, reader: Reader<unknown>): Promise<SourceFile[]> {
  try {
    const entries = await readEntries(reader);
    const folder = folderFor(path, entries);
    return entries.map((entry) => ({
      path: folder + entry.filename,
      size: entry.uncompressedSize,
      checksum: entry.crc32,
      read: () => unpack(entry),
    }));
  } catch (error) {
    const fault =
      (error as Error).message === (await zipLibrary()).ERR_SPLIT_ZIP_FILE
        ? "It is one part of a split zip. Unpack the parts together, and use the folder."
        : "The zip is cut short or damaged. Download it again.";
    return [refusedFile(path, error instanceof DatasetError ? error.message : fault)];
  }
}

export const refusedFile = (path: string, refusal: string): SourceFile => ({
  path,
  size: 0,
  refusal,
  read: () => Promise.reject(new DatasetError(refusal)),
});

async function readEntries(reader: Reader<unknown>): Promise<FileEntry[]> {
  const { ZipReader } = await zipLibrary();
  const zip = new ZipReader(reader, {
    checkCrc32: true,
    useWebWorkers: false,
    // Names are only ever keys, never places to write to.
    filenameValidation: "tolerant",
  });
  const entries: FileEntry[] = [];
  let unpacked = 0;
  for await (const entry of zip.getEntriesGenerator()) {
    const slashed = withSlashes(entry.filename);
    if (entry.directory || slashed.endsWith("/") || isSystemFile(slashed)) continue;
    if (entries.push(entry) > MAX_FILES) throw new DatasetError(TOO_MANY_FILES);
    unpacked += entry.uncompressedSize;
    if (unpacked > MAX_UNPACKED_BYTES) {
      throw new DatasetError(
        `The zip unpacks to more than ${gigabytes(MAX_UNPACKED_BYTES)}. Use a part of it.`,
      );
    }
  }
  if (hasBackslashedFolders(entries))
    for (const entry of entries) entry.filename = withSlashes(entry.filename);
  return entries;
}

const withSlashes = (name: string) => name.replaceAll("\\", "/");

/** Old Windows tools put `\` between folders. But in Shift-JIS, GBK and Big5 that byte may be a letter's second. */
function hasBackslashedFolders(entries: FileEntry[]): boolean {
  const isCertain = ({ filename, filenameUTF8 }: FileEntry) =>
    (filenameUTF8 ? filename : filename.replace(/\P{ASCII}./gu, "")).includes("\\");
  return entries.some(isCertain) || entries.every(({ filename }) => /^[^/]*\\[^/]*$/.test(filename));
}

/** Where a file manager would unpack it: `hr.zip` into `hr/`, unless it brings a folder of about that name. */
function folderFor(path: string, entries: FileEntry[]): string {
  const stem = path.slice(0, -".zip".length);
  const parent = stem.slice(0, stem.lastIndexOf("/") + 1);
  const top = entries[0]?.filename.split("/")[0];
  const bringsFolder = entries.every(({ filename }) => filename.startsWith(`${top}/`));
  const namedAlike = stem.startsWith(parent + top) && !namesRole(stem.slice((parent + top).length));
  return bringsFolder && namedAlike ? parent : `${stem}/`;
}

async function unpack(entry: FileEntry): Promise<Uint8Array> {
  try {
    return new Uint8Array(await entry.arrayBuffer());
  } catch (cause) {
    const { ERR_ENCRYPTED, ERR_UNSUPPORTED_COMPRESSION } = await zipLibrary();
    const unpackFaults: Record<string, string> = {
      [ERR_ENCRYPTED]: "Its zip has a password. Unpack the zip, and use the folder.",
      [ERR_UNSUPPORTED_COMPRESSION]: "Its zip is packed in a rare way. Unpack the zip, and use the folder.",
    };
    const fault = unpackFaults[(cause as Error).message];
    throw new DatasetError(fault ?? "It is damaged inside its zip. Download the zip again.", { cause });
  }
}
