import {
  type Checkpoint,
  decodeCheckpoint,
  encodeCheckpoint,
  type RunSummary,
  summarise,
} from "../training/checkpoint";
import type { MapStore } from "../training/run-types";
import { type ByteStore, claim, type Release } from "./byte-store";
import { Collection, newId, readRecord, record, SUMMARY } from "./records";
import { CHECKPOINT, mapKey, packRun, unpackRun } from "./run-file";

/** The one writer of a run. Its `maps` and `save` are what a `RunContext` needs. */
export interface RunWriter {
  maps: MapStore;
  /** Resolves once the checkpoint is durable. If it fails, the earlier one is still there. */
  save(checkpoint: Checkpoint): Promise<void>;
  /** Fills the folder from a run file, or from a bare checkpoint. */
  unpack(file: Blob): Promise<Checkpoint>;
  release: Release;
}

/** One run: its checkpoint, its maps, and a summary with the `Details` that its host needs to go on. */
export class RunFolder<Details extends object> {
  constructor(private readonly store: ByteStore) {}

  summary(): Promise<(Details & { run: RunSummary }) | undefined> {
    return readRecord(this.store, SUMMARY);
  }

  async checkpoint(): Promise<Checkpoint | undefined> {
    const bytes = await this.store.get(CHECKPOINT);
    return bytes && decodeCheckpoint(bytes);
  }

  /** The run as one file, to go on with in another browser or on the command line. */
  pack(unsaved?: Checkpoint): Promise<Blob> {
    return packRun(this.store, unsaved);
  }

  /** Throws `InUseError` if the run has a writer. Read the checkpoint after this, not before. */
  async claim(details: Details): Promise<RunWriter> {
    const { store } = this;
    const unlock = await claim(store, "run");
    let released = false;
    const put: ByteStore["put"] = (entries) =>
      released ? Promise.reject(new Error("This run's writer has been released.")) : store.put(entries);
    // The summary goes first: a disk commits file by file, and a checkpoint is of no use without its details.
    const save = async (checkpoint: Checkpoint) =>
      put([
        record(SUMMARY, { ...details, run: summarise(checkpoint) }),
        [CHECKPOINT, encodeCheckpoint(checkpoint)],
      ]);
    const maps: MapStore = {
      read: (index) => store.get(mapKey(index)),
      write: (index, bytes) => put([[mapKey(index), bytes]]),
    };
    return {
      maps,
      save,
      async unpack(file) {
        const checkpoint = await unpackRun(file, maps);
        await save(checkpoint);
        return checkpoint;
      },
      release() {
        released = true;
        return unlock();
      },
    };
  }
}

/** The stored datasets that a run or a study uses. */
export interface DataIds {
  datasetId: string;
  /** Another dataset's id, or "none". Unset, the training set's own split is used. */
  validationId?: string;
}

export interface RunDetails extends DataIds {
  name: string;
}

export type StoredRun = RunDetails & { run: RunSummary };

export class Runs extends Collection<StoredRun> {
  constructor(store: ByteStore) {
    super(store, "run");
  }

  /** The run is listed from its first save on. */
  async create(details: RunDetails): Promise<RunWriter & { id: string }> {
    const id = newId();
    return { ...(await this.run(id).claim(details)), id };
  }

  /** `changes` can point the run to other copies of its datasets; they are stored with the next save. */
  async claim(id: string, changes?: Partial<RunDetails>): Promise<RunWriter & { id: string }> {
    const { name, datasetId, validationId } = await this.summary(id);
    return { ...(await this.run(id).claim({ name, datasetId, validationId, ...changes })), id };
  }

  async checkpoint(id: string): Promise<Checkpoint> {
    return this.found(await this.run(id).checkpoint());
  }

  pack(id: string, unsaved?: Checkpoint): Promise<Blob> {
    return this.run(id).pack(unsaved);
  }

  /** Stores a run file, or a bare checkpoint, as a new run, and gives its id. */
  async unpack(details: RunDetails, file: Blob): Promise<string> {
    const writer = await this.create(details);
    try {
      await writer.unpack(file);
      return writer.id;
    } catch (error) {
      await this.folder(writer.id).remove("");
      throw error;
    } finally {
      await writer.release();
    }
  }

  private run(id: string): RunFolder<RunDetails> {
    return new RunFolder(this.folder(id));
  }
}
