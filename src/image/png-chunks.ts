// Leaves out the chunks of a PNG that a decoder would unpack for nothing: a megabyte of them can hold gigabytes.

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;
/** Enough for a chunk's type and any keyword that we look for. */
const HEAD_BYTES = 32;

/** The text in which ImageMagick finds a colour profile or an orientation. */
const TELLING_TEXT = /^....(Raw profile type (icc|icm|exif|app1|xmp)|XML:com\.adobe\.xmp)\0/i;

export const onlySamples = (png: Uint8Array): Uint8Array =>
  keepChunks(png, (head) => /^(IHDR|tRNS|IDAT|IEND)/.test(head));

export function withoutIdleText(png: Uint8Array): Uint8Array {
  const seen = new Set<string>();
  return keepChunks(png, (head) => {
    if (!/^[zi]TXt/.test(head)) return true;
    const keyword = TELLING_TEXT.exec(head)?.[1].toLowerCase();
    if (!keyword || seen.has(keyword)) return false;
    seen.add(keyword);
    return true;
  });
}

/** `head` is a chunk's type and the start of its data. A file that loses nothing is not copied. */
function keepChunks(png: Uint8Array, keep: (head: string) => boolean): Uint8Array {
  const view = new DataView(png.buffer, png.byteOffset, png.length);
  let copy: Uint8Array | undefined;
  let length = SIGNATURE_BYTES;
  for (let at = length; at + FRAME_BYTES <= png.length; ) {
    const chunk = png.subarray(at, at + FRAME_BYTES + view.getUint32(at));
    if (keep(String.fromCharCode(...chunk.subarray(4, 4 + HEAD_BYTES)))) {
      copy?.set(chunk, length);
      length += chunk.length;
    } else {
      copy ??= new Uint8Array(png);
    }
    at += chunk.length;
  }
  return copy?.subarray(0, length) ?? png;
}
