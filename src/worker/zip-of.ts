import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";

/** Stores the files as they are, one at a time: weights and pictures hardly compress. */
export async function zipOf(
  files: { path: string; blob: Blob }[],
  onFile?: (done: number) => void,
): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter("application/zip"), { level: 0, useWebWorkers: false });
  for (const [index, { path, blob }] of files.entries()) {
    await zip.add(path, new BlobReader(blob));
    onFile?.(index + 1);
  }
  return zip.close();
}
