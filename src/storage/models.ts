import type { Settings } from "../models/spec";
import { importModel } from "../weights/import";
import { encodeModel, type ModelFile } from "../weights/model-file";
import { type ByteStore, whileClaimed } from "./byte-store";
import { Collection, newId, record, SUMMARY } from "./records";

const MODEL = "model.safetensors";

export interface StoredModel extends Pick<ModelFile, "spec" | "training"> {
  name: string;
  bytes: number;
  /** The settings that its file could not reveal. Such a file is kept as it came, and `spec` holds the choices. */
  assumed?: string[];
}

export class Models extends Collection<StoredModel> {
  constructor(store: ByteStore) {
    super(store, "model");
  }

  add(name: string, model: ModelFile): Promise<string> {
    return this.create(encodeModel(model), { name, spec: model.spec, training: model.training });
  }

  /** Stores a weights file of any supported tool under the file's name, or throws why it cannot be used. */
  async import(fileName: string, file: Uint8Array): Promise<string> {
    const { assumed, ...model } = await importModel(file, fileName);
    const name = fileName.replace(/(?<=.)\.\w+$/, "");
    return assumed.length > 0
      ? this.create(file, { name, spec: model.spec, assumed })
      : this.add(name, model);
  }

  /** `changes` replace what was assumed, for this once. */
  async load(id: string, changes: Settings = {}): Promise<ModelFile> {
    const { name, spec } = await this.summary(id);
    const file = this.found(await this.folder(id).get(MODEL));
    return importModel(file, name, { ...spec.settings, scale: spec.scale, ...changes });
  }

  /** Changes assumed settings for good. */
  assume(id: string, changes: Settings): Promise<void> {
    return whileClaimed(this.folder(id), this.thing, async () => {
      const { spec } = await this.load(id, changes);
      if (changes.scale && changes.scale !== spec.scale) {
        throw new Error(
          `These weights do not work at ×${changes.scale}. Fine-tune them at that scale instead.`,
        );
      }
      const { id: _, created: __, ...summary } = await this.summary(id);
      await this.folder(id).put([record(SUMMARY, { ...summary, spec })]);
    });
  }

  private async create(file: Uint8Array, summary: Omit<StoredModel, "bytes">): Promise<string> {
    const id = newId();
    await this.folder(id).put([[MODEL, file], record(SUMMARY, { ...summary, bytes: file.length })]);
    return id;
  }
}
