import type { SourceFile } from "./dataset";
import { mayBePicture } from "./sift";

/** Drops each file that repeats an earlier one at the same path, as a zip does beside its unpacked folder. */
export async function withoutCopies(files: SourceFile[], signal?: AbortSignal): Promise<SourceFile[]> {
  const firstAt = new Map<string, SourceFile>();
  const kept: SourceFile[] = [];
  for (const file of files) {
    signal?.throwIfAborted();
    const first = firstAt.get(file.path);
    if (!first) firstAt.set(file.path, file);
    if (!first || !(await isCopy(file, first))) kept.push(file);
  }
  return kept;
}

/** A file that will be refused is not worth reading, and one that cannot be read is no copy. */
const isCopy = async (file: SourceFile, first: SourceFile): Promise<boolean> =>
  mayBePicture(file) ? areEqual(file, first).catch(() => false) : file.size === first.size;

/** Sizes alone do not tell: all uncompressed frames of one camera are equally large. */
export async function areEqual(a: SourceFile, b: SourceFile): Promise<boolean> {
  if (a.size !== b.size) return false;
  if (a.checksum !== undefined && b.checksum !== undefined) return a.checksum === b.checksum;
  const [first, second] = await Promise.all([a.read(), b.read()]);
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return false;
  return true;
}
