// Writes a PNG stripe by stripe. The codec libraries each hold three or four copies of a picture while they write it,
// which for an upscaled photo is more than a tab may use.

import type { Box, Picture, Size } from "./picture";
import { toRaster } from "./samples";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** By the number of channels, from one. */
const COLOUR_TYPES = [0, 4, 2, 6];
const PAETH_FILTER = 4;
const STRIPE_PIXELS = 2 ** 20;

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

/** As the file holds them, with the high byte first. */
function bytesOf(picture: Picture): Uint8Array {
  const { samples } = toRaster(picture);
  if (samples instanceof Uint8Array) return samples;
  const view = new DataView(new ArrayBuffer(samples.byteLength));
  for (let i = 0; i < samples.length; i++) view.setUint16(2 * i, samples[i]);
  return new Uint8Array(view.buffer);
}

/** Each byte less its Paeth prediction. A pixel has `step` bytes. */
function filterRow(row: Uint8Array, above: Uint8Array, step: number, filtered: Uint8Array): void {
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
}

function headerOf({ width, height }: Size, channels: number, bits: number): Uint8Array {
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, bits);
  header.setUint8(9, COLOUR_TYPES[channels - 1]);
  return new Uint8Array(header.buffer);
}

/** `read` gives whole rows of the picture. The file keeps their depth, alpha and greyness. */
export async function writePng(size: Size, read: (rows: Box) => Picture | Promise<Picture>): Promise<Blob> {
  const { width, height } = size;
  const { channels, samples } = toRaster(await read({ left: 0, top: 0, width, height: 1 }));
  const step = channels * samples.BYTES_PER_ELEMENT;
  const stripeHeight = Math.ceil(STRIPE_PIXELS / width);

  let above: Uint8Array = new Uint8Array(width * step);
  let top = 0;
  const rows = new ReadableStream<BufferSource>({
    async pull(stream) {
      const stripe = await read({ left: 0, top, width, height: Math.min(stripeHeight, height - top) });
      const bytes = bytesOf(stripe);
      const filtered = new Uint8Array(stripe.height * (1 + above.length));
      for (let y = 0; y < stripe.height; y++, top++) {
        const row = bytes.subarray(y * above.length, (y + 1) * above.length);
        filterRow(row, above, step, filtered.subarray(y * (1 + row.length)));
        above = row;
      }
      stream.enqueue(filtered);
      if (top === height) stream.close();
    },
  });
  const chunks = new TransformStream<Uint8Array, Uint8Array>({
    start(file) {
      file.enqueue(SIGNATURE.slice());
      file.enqueue(chunk("IHDR", headerOf(size, channels, 8 * samples.BYTES_PER_ELEMENT)));
    },
    transform: (data, file) => file.enqueue(chunk("IDAT", data)),
    flush: (file) => file.enqueue(chunk("IEND", [])),
  });
  const file = rows.pipeThrough(new CompressionStream("deflate")).pipeThrough(chunks);
  return new Response(file, { headers: { "Content-Type": "image/png" } }).blob();
}
