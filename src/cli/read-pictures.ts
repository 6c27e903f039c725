import type { Problem, SourceFile } from "../datasets/dataset";
import { listFiles } from "../datasets/files-node";
import { sift } from "../datasets/sift";
import { decodePicture } from "../image/codec";
import { provideNodeCodec } from "../image/codec-node";
import type { Picture } from "../image/picture";
import { readInput } from "./read-input";

/** The files in these files, folders and zips that may be pictures, and why the others are not. */
export async function listPictures(
  paths: string[],
): Promise<{ pictures: SourceFile[]; problems: Problem[] }> {
  provideNodeCodec();
  const found = sift(await listFiles(paths));
  if (found.pictures.length > 0) return found;
  const [first] = found.problems;
  throw new Error(first ? `${first.file}: ${first.reason}` : `There is no picture in ${paths.join(", ")}.`);
}

export async function readPicture(path: string): Promise<Picture> {
  provideNodeCodec();
  return decodePicture(await readInput(path)).catch((cause: Error) => {
    throw new Error(`${path}: ${cause.message}`, { cause });
  });
}
