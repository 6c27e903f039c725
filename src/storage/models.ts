import { importModel } from "../weights/import";
import { encodeModel, type ModelFile } from "../weights/model-file";
import type { ByteStore } from "./byte-store";
import { Collection, newId, record, SUMMARY } from "./records";

const MODEL = "model.safetensors";

export interface StoredModel extends Pick<ModelFile, "spec" | "training"> {
  name: string;
  bytes: number;
}

export class Models extends Collection<StoredModel> {
  constructor(store: ByteStore) {
    super(store, "model");
  }

  async add(name: string, model: ModelFile): Promise<string> {
    const id = newId();
    const file = encodeModel(model);
    const summary: StoredModel = { name, bytes: file.length, spec: model.spec, training: model.training };
    await this.folder(id).put([[MODEL, file], record(SUMMARY, summary)]);
    return id;
  }

  async load(id: string): Promise<ModelFile> {
    return importModel(this.found(await this.folder(id).get(MODEL)), MODEL);
  }
}
