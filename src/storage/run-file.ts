// A whole run as one file: a zip of its checkpoint, which carries the version, and of its maps.

import { expandZips, zipLibrary } from "../datasets/zip";
import { type Checkpoint, decodeCheckpoint, encodeCheckpoint } from "../training/checkpoint";
import type { MapStore } from "../training/run-types";
import { checkSize } from "../weights/limits";
import type { ByteStore } from "./byte-store";

export const RUN_FILE_EXTENSION = "srrun";
export const CHECKPOINT = "checkpoint.safetensors";
export const mapKey = (index: number): string => `maps/${index}.png`;

/** `unsaved` is a checkpoint that the store refused. It takes the place of the stored one. */
export async function packRun(store: ByteStore, unsaved?: Checkpoint): Promise<Blob> {
  const { BlobWriter, Uint8ArrayReader, ZipWriter } = await zipLibrary();
  const zip = new ZipWriter(new BlobWriter(), { level: 0, useWebWorkers: false });
  const add = (key: string, bytes: Uint8Array | undefined) => {
    if (!bytes) throw new Error(`This run has no ${key} to export. Let it save first.`);
    return zip.add(key, new Uint8ArrayReader(bytes));
  };
  await add(CHECKPOINT, unsaved ? encodeCheckpoint(unsaved) : await store.get(CHECKPOINT));
  for (const name of await store.list("maps")) await add(`maps/${name}`, await store.get(`maps/${name}`));
  return zip.close();
}

/** Writes the file's maps to `maps`, and gives its checkpoint. A bare checkpoint will do, if it needs no maps. */
export async function unpackRun(file: Blob, maps: MapStore): Promise<Checkpoint> {
  const isZip = (await file.slice(0, 4).text()) === "PK\x03\x04";
  const entries = await expandZips([{ path: isZip ? "run.zip" : `run/${CHECKPOINT}`, blob: file }]);
  if (entries[0]?.refusal) throw new Error("This run file is cut short or damaged. Export the run again.");
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  function read(key: string): Promise<Uint8Array> {
    const entry = byPath.get(`run/${key}`);
    if (!entry) throw new Error(`This file is not a whole run: it lacks ${key}. Export the run again.`);
    checkSize(entry.size);
    return entry.read();
  }
  const checkpoint = decodeCheckpoint(await read(CHECKPOINT));
  for (let index = 0; index < checkpoint.mapped; index++) await maps.write(index, await read(mapKey(index)));
  return checkpoint;
}
