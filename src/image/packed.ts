// A picture whose samples lie in blobs. It passes between threads by reference, so a large one never stalls the page.

import type { Picture, Size } from "./picture";

export interface PackedPicture extends Size {
  rgb: Blob;
  alpha?: Blob;
  grey: boolean;
}

const blobOf = (samples: ArrayBufferView) => new Blob([samples as BlobPart]);

export const pack = ({ rgb, alpha, ...facts }: Picture): PackedPicture => ({
  ...facts,
  rgb: blobOf(rgb),
  alpha: alpha && blobOf(alpha),
});

export async function unpack({ rgb, alpha, ...facts }: PackedPicture): Promise<Picture> {
  const isDeep = rgb.size > 3 * facts.width * facts.height;
  const read = async (blob: Blob) => {
    const bytes = await blob.arrayBuffer();
    return isDeep ? new Uint16Array(bytes) : new Uint8Array(bytes);
  };
  return { ...facts, rgb: await read(rgb), ...(alpha && { alpha: await read(alpha) }) };
}
