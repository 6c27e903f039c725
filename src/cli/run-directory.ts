import { existsSync } from "node:fs";
import { join } from "node:path";
import { InUseError } from "../storage/byte-store";
import { diskBytes } from "../storage/disk-node";
import { SUMMARY } from "../storage/records";
import { CHECKPOINT } from "../storage/run-file";
import { RunFolder, type RunWriter } from "../storage/runs";
import type { Checkpoint } from "../training/checkpoint";
import { modelOf } from "../training/model-of";
import { curvesCsv } from "../training/tables";
import { encodeModel } from "../weights/model-file";
import type { BackendFlags, DataFlags } from "./flags";
import { refuseToReplace } from "./output-files";
import { jsonFile, quoted, utf8 } from "./text";

/** The flags that `resume` need not be given again. */
export type RunSettings = DataFlags & BackendFlags;

/** What a run's folder holds for people, beside the checkpoint that all of it comes from. */
const products: Record<string, (checkpoint: Checkpoint) => Uint8Array | undefined> = {
  "model.safetensors": (checkpoint) => encodeModel(modelOf(checkpoint, "last")),
  "best.safetensors": (checkpoint) => checkpoint.best && encodeModel(modelOf(checkpoint, "best")),
  "recipe.json": ({ recipe }) => jsonFile(recipe),
  "metrics.csv": ({ curves }) => utf8(curvesCsv(curves)),
};

/** A run in a folder that the user named. */
export class RunDirectory {
  private readonly folder: RunFolder<RunSettings>;

  constructor(readonly path: string) {
    this.folder = new RunFolder(diskBytes(path));
  }

  get resumeCommand(): string {
    return `sr-studio resume ${quoted(this.path)}`;
  }

  async refuseIfTaken(): Promise<void> {
    if (existsSync(join(this.path, CHECKPOINT))) {
      throw new Error(
        `${this.path} already holds a run. Choose another --out, or go on with: ${this.resumeCommand}`,
      );
    }
    // A run that is killed in its first save leaves only its summary.
    const isOurs = (await this.folder.summary().catch(() => undefined))?.run !== undefined;
    refuseToReplace(this.path, [...(isOurs ? [] : [SUMMARY]), ...Object.keys(products)]);
  }

  /** Undefined for a checkpoint that was copied here on its own. */
  async settings(): Promise<RunSettings | undefined> {
    const summary = await this.folder.summary();
    if (!summary) return undefined;
    const { run: _, ...settings } = summary;
    return settings;
  }

  async checkpoint(): Promise<Checkpoint> {
    const checkpoint = await this.folder.checkpoint();
    if (checkpoint) return checkpoint;
    throw new Error(`${this.path} holds no run. Name the folder that train was given as --out.`);
  }

  pack(): Promise<Blob> {
    return this.folder.pack();
  }

  /** Makes this process the run's one writer, until it ends. */
  async claim(settings: RunSettings): Promise<RunWriter> {
    const writer = await this.folder.claim(settings).catch((error) => {
      if (!(error instanceof InUseError)) throw error;
      throw new InUseError(`${this.path} is in use by another process. Stop that one first.`);
    });
    const save = async (checkpoint: Checkpoint) => {
      await writer.save(checkpoint);
      const files = Object.entries(products).flatMap(([name, encode]) => {
        const bytes = encode(checkpoint);
        return bytes ? [[name, bytes] as const] : [];
      });
      await diskBytes(this.path).put(files);
    };
    return { ...writer, save };
  }

  async create(settings: RunSettings): Promise<RunWriter> {
    const writer = await this.claim(settings);
    await this.refuseIfTaken();
    return writer;
  }
}
