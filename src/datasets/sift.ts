import { pictureExtensions } from "../image/codec";
import type { Problem, SourceFile } from "./dataset";
import { groupBy } from "./group-by";
import { gigabytes, MAX_FILE_BYTES } from "./limits";
import { isSystemFile, stemOf } from "./path-hints";

/** What a dataset says about itself is not worth a complaint. */
const PAPERWORK = /(^|\/)(readme|licen[cs]e|credits|copying)(\.(md|txt))?$/i;
const ARCHIVE = /\.((zip|rar|7z|tar)(\.\d+)?|t?gz|xz|bz2|zst|z\d\d)$/i;

export const mayBePicture = (file: SourceFile): boolean => !isSystemFile(file.path) && !refusalOf(file);

/** The files that may be pictures, in an order that does not depend on how they came. Copies must be gone already. */
export function sift(files: SourceFile[]): { pictures: SourceFile[]; problems: Problem[] } {
  const byPath = groupBy(files, ({ path }) => path);
  const pictures: SourceFile[] = [];
  const problems: Problem[] = [];
  for (const [path, [file, ...repeats]] of [...byPath].sort(([a], [b]) => byName(a, b))) {
    if (isSystemFile(path) || PAPERWORK.test(path)) continue;
    const reason =
      repeats.length > 0
        ? "Two different files have this path. Rename one's folder or zip."
        : refusalOf(file);
    if (reason) problems.push({ file: path, reason });
    else pictures.push(file);
  }
  return { pictures, problems };
}

const collator = new Intl.Collator("en", { numeric: true });
const byName = (a: string, b: string) => collator.compare(a, b) || (a < b ? -1 : 1);

/** By the file's name before its folder, so that the two files of a pair are neighbours. */
export const inNameOrder = (problems: Problem[]): Problem[] =>
  problems.toSorted((a, b) => collator.compare(stemOf(a.file), stemOf(b.file)) || byName(a.file, b.file));

function refusalOf({ path, size, refusal }: SourceFile): string | undefined {
  if (refusal) return refusal;
  if (ARCHIVE.test(path))
    return "It is an archive that cannot be opened here. Unpack it, and use the folder.";
  if (!pictureExtensions.includes(path.slice(path.lastIndexOf(".") + 1).toLowerCase())) {
    return "It is not a PNG, JPEG, WebP, BMP or TIFF picture.";
  }
  if (size > MAX_FILE_BYTES)
    return `It is larger than the limit of ${gigabytes(MAX_FILE_BYTES)}. Cut it into parts.`;
}
