import type { Settings } from "../models/spec";
import { namingFile } from "../weights/errors";
import { type ExportFormat, exportModel, exportOptions } from "../weights/export";
import { checkSize } from "../weights/limits";
import {
  bundledEntry,
  bundledNames,
  loadModel,
  type ModelEntry,
  type ModelKey,
  runEntries,
  splitKey,
  storedEntries,
} from "./model-source";
import { store } from "./shared-store";
import { zipOf } from "./zip-of";

export interface ModelList {
  models: ModelEntry[];
  /** Why a bundled model is missing from the list. */
  problems: string[];
}

/** The bundled models, then the stored ones and those of runs, each with the newest first. */
export async function list(): Promise<ModelList> {
  const bundled = await Promise.allSettled(Object.keys(bundledNames).map(bundledEntry));
  return {
    models: [
      ...bundled.flatMap((result) => (result.status === "fulfilled" ? result.value : [])),
      ...(await storedEntries()),
      ...(await runEntries()),
    ],
    problems: bundled.flatMap((result) => (result.status === "rejected" ? result.reason.message : [])),
  };
}

/** Always stores a new model, and only once the whole file has been checked. */
export async function add(file: File): Promise<ModelKey> {
  await namingFile(file.name, async () => checkSize(file.size));
  return `stored/${await store.models.import(file.name, new Uint8Array(await file.arrayBuffer()))}`;
}

/** Stores a copy that outlives its run, and no longer changes with it. */
export async function keep(key: ModelKey): Promise<ModelKey> {
  const { name, model } = await loadModel(key);
  return `stored/${await store.models.add(name, model)}`;
}

export const assume = ({ id, settings }: { id: string; settings: Settings }): Promise<void> =>
  store.models.assume(id, settings);

function homeOf(key: ModelKey) {
  const [origin, id] = splitKey(key);
  if (origin === "bundled") throw new Error("A bundled model is part of the studio, and cannot be changed.");
  return { id, collection: origin === "stored" ? store.models : store.runs };
}

/** A run's model has the run's name. */
export function rename({ key, name }: { key: ModelKey; name: string }): Promise<void> {
  const { collection, id } = homeOf(key);
  return collection.rename(id, name);
}

/** A run's model goes with its run. */
export function remove(key: ModelKey): Promise<void> {
  const { collection, id } = homeOf(key);
  return collection.remove(id);
}

export async function formats(key: ModelKey) {
  const { name, model } = await loadModel(key);
  return exportOptions(model, name);
}

/** Several files come as one zip, since a browser asks before it downloads a second. */
export async function exportAs({ key, format }: { key: ModelKey; format: ExportFormat }): Promise<File> {
  const { name, model } = await loadModel(key);
  const files = exportModel(model, format, name);
  const [first] = files;
  if (files.length === 1) return new File([first.bytes], first.name);
  const zip = await zipOf(files.map(({ name, bytes }) => ({ path: name, blob: new Blob([bytes]) })));
  return new File([zip], first.name.replace(/\w+$/, `${format}.zip`));
}
