// Writes a PNG row by row. The codec libraries each hold three or four copies of a picture while they write it,
// which for an upscaled photo is more than a tab may use.

import { crop } from "./geometry";
import type { Picture } from "./picture";
import { toRaster } from "./samples";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** By the number of channels, from one. */
const COLOUR_TYPES = [0, 4, 2, 6];
const PAETH_FILTER = 4;

const crcTable = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function chunk(type: string, data: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(data.length + 12);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, data.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(data, 8);
  let crc = -1;
  for (let i = 4; i < bytes.length - 4; i++) crc = crcTable[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  view.setInt32(bytes.length - 4, ~crc);
  return bytes;
}

/** Row `top` as the file holds it, with the high byte first. */
function bytesOfRow(picture: Picture, top: number): Uint8Array {
  const { samples } = toRaster(crop(picture, { left: 0, top, width: picture.width, height: 1 }));
  if (samples instanceof Uint8Array) return samples;
  const view = new DataView(new ArrayBuffer(samples.byteLength));
  for (let i = 0; i < samples.length; i++) view.setUint16(2 * i, samples[i]);
  return new Uint8Array(view.buffer);
}

/** Each byte less its Paeth prediction. A pixel has `step` bytes. */
function filterRow(row: Uint8Array, above: Uint8Array, step: number): Uint8Array<ArrayBuffer> {
  const filtered = new Uint8Array(1 + row.length);
  filtered[0] = PAETH_FILTER;
  for (let i = 0; i < step; i++) filtered[1 + i] = row[i] - above[i];
  for (let i = step; i < row.length; i++) {
    const left = row[i - step];
    const up = above[i];
    const corner = above[i - step];
    const toLeft = Math.abs(up - corner);
    const toUp = Math.abs(left - corner);
    const toCorner = Math.abs(left + up - 2 * corner);
    filtered[1 + i] = row[i] - (toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner);
  }
  return filtered;
}

/** Keeps the depth, the alpha and greyness. */
export function writePng(picture: Picture): Promise<Blob> {
  const { width, height, rgb, alpha, grey } = picture;
  const channels = (grey ? 1 : 3) + (alpha ? 1 : 0);
  const step = channels * rgb.BYTES_PER_ELEMENT;
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 8 * rgb.BYTES_PER_ELEMENT);
  header.setUint8(9, COLOUR_TYPES[channels - 1]);

  let above: Uint8Array = new Uint8Array(width * step);
  let top = 0;
  const rows = new ReadableStream<BufferSource>({
    pull(stream) {
      const row = bytesOfRow(picture, top);
      stream.enqueue(filterRow(row, above, step));
      above = row;
      if (++top === height) stream.close();
    },
  });
  const chunks = new TransformStream<Uint8Array, Uint8Array>({
    start(file) {
      file.enqueue(SIGNATURE.slice());
      file.enqueue(chunk("IHDR", new Uint8Array(header.buffer)));
    },
    transform: (data, file) => file.enqueue(chunk("IDAT", data)),
    flush: (file) => file.enqueue(chunk("IEND", [])),
  });
  const file = rows.pipeThrough(new CompressionStream("deflate")).pipeThrough(chunks);
  return new Response(file, { headers: { "Content-Type": "image/png" } }).blob();
}
