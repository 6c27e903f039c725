import type { SourceFile } from "../datasets/dataset";
import { listFiles } from "../datasets/files-node";
import {
  type AddOnId,
  type AddOnSource,
  addOnOf,
  identifyAddOn,
  MissingAddOnError,
} from "../metrics/add-ons";
import { sayProblems } from "./progress";

/** The add-ons anywhere under `--assets`. A file is opened only while the one that is wanted is not found. */
export function addOnFolder(folder: string | undefined): AddOnSource {
  const identities = new Map<string, AddOnId | undefined>();

  async function identify(file: SourceFile): Promise<AddOnId | undefined> {
    if (!identities.has(file.path)) {
      const id = await identifyAddOn(file.path, await file.read()).catch((error: Error) => {
        sayProblems("Skipped", [{ file: file.path, reason: error.message }]);
        return undefined;
      });
      identities.set(file.path, id);
    }
    return identities.get(file.path);
  }

  return {
    async read(id) {
      const files = folder === undefined ? [] : await listFiles([folder]);
      const candidates = files.filter(({ path }) => /\.(pth?|safetensors|npz)$/i.test(path));
      const isLikely = ({ path }: SourceFile) => addOnOf(id).fileNames.some((name) => path.endsWith(name));
      for (const file of [...candidates.filter(isLikely), ...candidates]) {
        if ((await identify(file)) === id) return file.read();
      }
    },
  };
}

/** Refuses now, rather than hours into the work, if one of `needed` is missing. */
export async function addOnFolderWith(needed: AddOnId[], folder: string | undefined): Promise<AddOnSource> {
  const source = addOnFolder(folder);
  for (const id of needed) if (!(await source.read(id))) throw new MissingAddOnError(id);
  return source;
}
