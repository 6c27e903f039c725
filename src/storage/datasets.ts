// A dataset's folder holds its manifest, its summary, and one part for each time that files were added.
// A part counts only once the manifest names it, so an import that is cut short changes nothing.

import { areEqual, withoutCopies } from "../datasets/copies";
import {
  DATASET_VERSION,
  type Dataset,
  DatasetError,
  type Item,
  pathsOf,
  type SourceFile,
} from "../datasets/dataset";
import type { ImportOptions } from "../datasets/import";
import type { PictureWork } from "../datasets/picture-work";
import type { OpenDataset } from "../datasets/selection";
import { refuseNewer } from "../recipe/parse";
import { type ByteStore, whileClaimed } from "./byte-store";
import { type KeptFile, PartWriter, thumbnailKey } from "./dataset-part";
import { Collection, newId, readRecord, record, SUMMARY } from "./records";

const MANIFEST = "manifest.json";

export type AddOptions = Omit<ImportOptions, "onThumbnail">;

interface Manifest {
  dataset: Dataset;
  files: KeptFile[];
  /** The user's answers, which hold when more files come. */
  choices: Pick<ImportOptions, "layout" | "scale">;
}

export interface StoredDataset extends Pick<Dataset, "name" | "layout" | "scales" | "heldOut"> {
  counts: Record<"train" | "validation" | "problems" | "warnings", number>;
  bytes: number;
}

export interface OpenStoredDataset extends OpenDataset {
  /** A JPEG of the HR picture at `path`. */
  thumbnail(path: string): Promise<Uint8Array | undefined>;
}

export class Datasets extends Collection<StoredDataset> {
  constructor(store: ByteStore) {
    super(store, "dataset");
  }

  /** Imports the files and keeps them as they came. Gives the new dataset's id. */
  async add(name: string, files: SourceFile[], options: AddOptions): Promise<string> {
    const id = newId();
    await whileClaimed(this.folder(id), this.thing, () => this.importInto(id, name, files, options));
    return id;
  }

  /** Adds files, such as DIV2K's next zip, and pairs all anew. */
  extend(id: string, files: SourceFile[], options: AddOptions): Promise<void> {
    return whileClaimed(this.folder(id), this.thing, async () =>
      this.importInto(id, (await this.summary(id)).name, files, options),
    );
  }

  async open(id: string, work: PictureWork): Promise<OpenStoredDataset> {
    const { name } = await this.summary(id);
    const { dataset, files } = this.found(await this.manifest(id));
    const keys = new Map(files.map(({ path, key }) => [path, key]));
    return {
      dataset: { ...dataset, name },
      work,
      read: async (path) => this.read(id, this.found(keys.get(path))),
      thumbnail: async (path) => this.folder(id).get(thumbnailKey(this.found(keys.get(path)))),
    };
  }

  /** Frees what a closed tab or a killed process left of an import. */
  async sweep(): Promise<void> {
    for (const id of await this.store.list("")) {
      const release = await this.folder(id).lock("");
      if (release) await this.dropUnfinished(id).finally(release);
    }
  }

  private async importInto(
    id: string,
    name: string,
    files: SourceFile[],
    options: AddOptions,
  ): Promise<void> {
    // Loaded late, since the first screen only lists datasets.
    const { importDataset } = await import("../datasets/import");
    const folder = this.folder(id);
    const earlier = await this.manifest(id);
    const { kept, added, replaced } = await this.sortOut(id, files, earlier, name, options.signal);
    const choices = {
      layout: options.layout ?? earlier?.choices.layout,
      scale: options.scale ?? earlier?.choices.scale,
    };
    const old = kept.map((file) => this.sourceOf(id, file));
    const part = new PartWriter(folder, kept, added, options.signal);
    try {
      const dataset = await importDataset(name, [...old, ...part.files], {
        ...options,
        ...choices,
        signal: part.signal,
        onThumbnail: (path, jpeg) => part.addThumbnail(path, jpeg),
      });
      dataset.formerItems = earlier && formerItems(earlier.dataset, dataset);
      const manifest: Manifest = { dataset, files: await part.finish(), choices };
      await folder.put([record(MANIFEST, manifest), record(SUMMARY, summariseDataset(manifest))]);
    } catch (error) {
      await this.dropUnfinished(id);
      throw error;
    }
    for (const { key } of replaced) await folder.remove(key);
  }

  /** Runs rely on a file that has been in use, so only one that was always left out can be replaced. */
  private async sortOut(
    id: string,
    files: SourceFile[],
    earlier: Manifest | undefined,
    name: string,
    signal?: AbortSignal,
  ) {
    const { items = [], formerItems = [] } = earlier?.dataset ?? {};
    const used = new Set([...items, ...formerItems].flatMap(pathsOf));
    const kept = new Map(earlier?.files.map((file) => [file.path, file]));
    const replaced: KeptFile[] = [];
    for (const file of files) {
      signal?.throwIfAborted();
      const stored = kept.get(file.path);
      if (!stored || (await areEqual(file, this.sourceOf(id, stored)))) continue;
      if (used.has(file.path))
        throw new DatasetError(
          `${name} already has another ${file.path}. Make a new dataset of these files.`,
        );
      kept.delete(file.path);
      replaced.push(stored);
    }
    const added = await withoutCopies(
      files.filter(({ path }) => !kept.has(path)),
      signal,
    );
    return { kept: [...kept.values()], added, replaced };
  }

  private sourceOf(id: string, { path, size, key }: KeptFile): SourceFile {
    return { path, size, read: () => this.read(id, key) };
  }

  private async dropUnfinished(id: string): Promise<void> {
    const folder = this.folder(id);
    if (!(await folder.get(SUMMARY))) return folder.remove("");
    const parts = await folder.list("parts");
    if (parts.length === 1) return;
    const named = new Set(this.found(await this.manifest(id)).files.map(({ key }) => key.split("/")[1]));
    for (const part of parts.filter((part) => !named.has(part))) await folder.remove(`parts/${part}`);
  }

  private async manifest(id: string): Promise<Manifest | undefined> {
    const manifest = await readRecord<Manifest>(this.folder(id), MANIFEST);
    refuseNewer("dataset", manifest?.dataset, DATASET_VERSION);
    return manifest;
  }

  private async read(id: string, key: string): Promise<Uint8Array> {
    return this.found(await this.folder(id).get(key));
  }
}

/** The earlier items that have lost a file to the new pairing. */
function formerItems(earlier: Dataset, { items }: Dataset): Item[] | undefined {
  const pathsNow = new Map(items.map((item) => [item.hr, pathsOf(item)]));
  const former = [...earlier.items, ...(earlier.formerItems ?? [])].filter((item) =>
    pathsOf(item).some((path) => !pathsNow.get(item.hr)?.includes(path)),
  );
  return former.length > 0 ? former : undefined;
}

function summariseDataset({ dataset, files }: Manifest): StoredDataset {
  const { name, layout, scales, heldOut, items, problems, warnings } = dataset;
  const train = items.filter(({ split }) => split === "train").length;
  const counts = {
    train,
    validation: items.length - train,
    problems: problems.length,
    warnings: warnings.length,
  };
  return { name, layout, scales, heldOut, counts, bytes: files.reduce((sum, { size }) => sum + size, 0) };
}
