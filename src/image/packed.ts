// A picture whose samples lie in blobs. It passes between threads by reference, so a large one never stalls the page.

import type { Box, Picture, Size } from "./picture";

export interface PackedPicture extends Size {
  rgb: Blob;
  alpha?: Blob;
  grey: boolean;
}

/** Frees the samples at once: an idle worker may not collect its garbage for minutes. */
export function moveToBlob(samples: ArrayBufferView, type?: string): Blob {
  const blob = new Blob([samples as BlobPart], { type });
  (samples.buffer as ArrayBuffer).transfer(0);
  return blob;
}

/** The picture is empty afterwards. */
export const pack = ({ rgb, alpha, ...facts }: Picture): PackedPicture => ({
  ...facts,
  rgb: moveToBlob(rgb),
  alpha: alpha && moveToBlob(alpha),
});

export async function unpack({ rgb, alpha, ...facts }: PackedPicture): Promise<Picture> {
  const isDeep = rgb.size > 3 * facts.width * facts.height;
  const read = async (blob: Blob) => {
    const bytes = await blob.arrayBuffer();
    return isDeep ? new Uint16Array(bytes) : new Uint8Array(bytes);
  };
  return { ...facts, rgb: await read(rgb), ...(alpha && { alpha: await read(alpha) }) };
}

export function unpackRows(
  picture: PackedPicture,
  { top, height }: Pick<Box, "top" | "height">,
): Promise<Picture> {
  const rowsOf = (blob: Blob) => {
    const rowBytes = blob.size / picture.height;
    return blob.slice(top * rowBytes, (top + height) * rowBytes);
  };
  return unpack({
    ...picture,
    height,
    rgb: rowsOf(picture.rgb),
    alpha: picture.alpha && rowsOf(picture.alpha),
  });
}
