// NumPy's .npz: a zip of .npy files. Only small float64 arrays are read.

import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";

const MAX_ARRAY_BYTES = 2 ** 20;
/** In version 1: six bytes of magic, two of version, and the header's length in two. */
const HEADER_START = 10;

/** The small arrays by name, each flat and in its stored order. Other entries are left out. */
export async function readNpz(bytes: Uint8Array): Promise<Map<string, Float64Array>> {
  const zip = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
  const arrays = new Map<string, Float64Array>();
  for (const entry of await zip.getEntries()) {
    if (entry.directory || !entry.filename.endsWith(".npy") || entry.uncompressedSize > MAX_ARRAY_BYTES)
      continue;
    const npy = await entry.getData(new Uint8ArrayWriter());
    const end = HEADER_START + new DataView(npy.buffer, npy.byteOffset).getUint16(HEADER_START - 2, true);
    if (!new TextDecoder().decode(npy.subarray(HEADER_START, end)).includes("'descr': '<f8'")) continue;
    arrays.set(entry.filename.slice(0, -".npy".length), new Float64Array(npy.slice(end).buffer));
  }
  return arrays;
}
