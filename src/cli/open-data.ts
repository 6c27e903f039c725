import { basename, resolve } from "node:path";
import { AmbiguousLayoutError } from "../datasets/dataset";
import { listFiles } from "../datasets/files-node";
import { type ImportOptions, importDataset } from "../datasets/import";
import type { OpenDataset } from "../datasets/selection";
import { provideNodeCodec } from "../image/codec-node";
import { userCache } from "./cache";
import { pictureWorkFor } from "./picture-threads";
import { sayProblems, showCount } from "./progress";
import { rememberingChecks } from "./remembered-checks";

export type DataOptions = Pick<ImportOptions, "scale" | "layout">;

/** Reads these folders and zips as one dataset, and checks every picture. */
export async function checkData(paths: string[], { scale, layout }: DataOptions): Promise<OpenDataset> {
  provideNodeCodec();
  const name = paths.map((path) => basename(resolve(path))).join(" + ");
  const files = await listFiles(paths);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const work = rememberingChecks(pictureWorkFor(files), userCache());
  const onProgress = (done: number, total: number) => showCount(`Checking ${name}`, done, total);
  const dataset = await importDataset(name, files, { work, scale, layout, onProgress }).catch((error) => {
    if (error instanceof AmbiguousLayoutError) error.message += " Give it as --layout.";
    throw error;
  });
  const read = async (path: string) => {
    const file = byPath.get(path);
    if (!file) throw new Error(`${name} has no file ${path}.`);
    return file.read().catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ENOENT" ? new Error("It is no longer there. Put it back.") : error;
    });
  };
  return { dataset, work, read };
}

/** Also names each file that is left out or doubtful. */
export async function openData(paths: string[], options: DataOptions): Promise<OpenDataset> {
  const data = await checkData(paths, options);
  sayProblems("Skipped", data.dataset.problems);
  sayProblems("Check", data.dataset.warnings);
  return data;
}
