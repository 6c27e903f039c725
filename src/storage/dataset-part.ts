import type { SourceFile } from "../datasets/dataset";
import { mayBePicture } from "../datasets/sift";
import type { ByteStore, Entry } from "./byte-store";
import { newId } from "./records";

/** Every write waits for the disk, so small files share one. */
const WRITE_AT = { bytes: 16e6, entries: 500 };

export interface KeptFile {
  path: string;
  size: number;
  key: string;
}

export const thumbnailKey = (fileKey: string): string => `${fileKey}.jpg`;

/** Stores files as the importer reads them, so that each is read or unpacked only once. */
export class PartWriter {
  /** To give to the importer. */
  readonly files: SourceFile[];
  /** Also aborts when a write fails, which is no fault of the file that was being read. */
  readonly signal: AbortSignal;
  private readonly failure = new AbortController();
  private readonly id = newId();
  private readonly kept: Map<string, KeptFile>;
  private waiting: Entry[] = [];
  private waitingBytes = 0;

  constructor(
    private readonly folder: ByteStore,
    earlier: KeptFile[],
    files: SourceFile[],
    cancel?: AbortSignal,
  ) {
    this.kept = new Map(earlier.map((file) => [file.path, file]));
    this.files = files.map((file) => ({ ...file, read: () => this.readAndKeep(file) }));
    this.signal = AbortSignal.any(cancel ? [cancel, this.failure.signal] : [this.failure.signal]);
  }

  async addThumbnail(path: string, jpeg: Uint8Array): Promise<void> {
    const file = this.kept.get(path);
    if (file) await this.add([thumbnailKey(file.key), jpeg]);
  }

  /** Also keeps the pictures that the importer passed over: an orphan's partner may come with the next zip. */
  async finish(): Promise<KeptFile[]> {
    for (const file of this.files) {
      this.signal.throwIfAborted();
      // The dataset already names such a file as a problem, so one that cannot be read is just not kept.
      if (!this.kept.has(file.path) && mayBePicture(file)) await file.read().catch(() => {});
    }
    await this.write();
    this.signal.throwIfAborted();
    return [...this.kept.values()];
  }

  private async readAndKeep(file: SourceFile): Promise<Uint8Array> {
    const bytes = await file.read();
    if (this.kept.has(file.path)) return bytes;
    const key = `parts/${this.id}/${this.kept.size}`;
    this.kept.set(file.path, { path: file.path, size: file.size, key });
    await this.add([key, bytes]);
    return bytes;
  }

  private async add(entry: Entry): Promise<void> {
    this.waiting.push(entry);
    this.waitingBytes += entry[1].length;
    if (this.waitingBytes >= WRITE_AT.bytes || this.waiting.length >= WRITE_AT.entries) await this.write();
  }

  private async write(): Promise<void> {
    const entries = this.waiting;
    this.waiting = [];
    this.waitingBytes = 0;
    await this.folder.put(entries).catch((error) => this.failure.abort(error));
  }
}
