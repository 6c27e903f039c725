import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseRecipe } from "../recipe/parse";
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
import { readJson } from "./read-input";
import { jsonFile, quoted, utf8 } from "./text";

/** The flags that `resume` need not be given again. */
export type RunSettings = DataFlags & BackendFlags;

const RECIPE = "recipe.json";

/** What a run's folder holds for people, beside the checkpoint that all of it comes from. */
const products: Record<string, (checkpoint: Checkpoint) => Uint8Array | undefined> = {
  "model.safetensors": (checkpoint) => encodeModel(modelOf(checkpoint, "last")),
  "best.safetensors": (checkpoint) => checkpoint.best && encodeModel(modelOf(checkpoint, "best")),
  [RECIPE]: ({ recipe }) => jsonFile(recipe),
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

  /** A resume would ignore the edit, and its first save would undo it. */
  async refuseEditedRecipe(): Promise<void> {
    const [file, checkpoint] = [join(this.path, RECIPE), join(this.path, CHECKPOINT)];
    // An older file is from a save that was cut short.
    if (!existsSync(file) || statSync(file).mtimeMs < statSync(checkpoint).mtimeMs) return;
    const written = await readJson(file, parseRecipe);
    if (JSON.stringify(written) === JSON.stringify(parseRecipe((await this.checkpoint()).recipe))) return;
    throw new Error(
      `${file} has been edited, but a run keeps its recipe. Move the file away to go on, ` +
        "or start a new run with it as --recipe and this run's model as --init.",
    );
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
