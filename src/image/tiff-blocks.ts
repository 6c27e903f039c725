// Unpacks a TIFF's strips and tiles, and stops when one is full. geotiff's own decoders go on as long as the data does.

import pLimit from "p-limit";
import { unsupportedCompression } from "./formats";

/** Fills `block` as far as `packed` reaches, and gives the number of bytes unpacked, which may be a few more. */
type Unpacker = (packed: Uint8Array<ArrayBuffer>, block: Uint8Array) => number | Promise<number>;

const LZW = { clear: 256, end: 257, firstString: 258, mostBits: 12 };
/** A browser inflates all that it is given at once, to as much as 1,032 times the size. */
const DEFLATE_BITE = 2 ** 14;

// geotiff asks for all blocks at once, and each stream has its own buffers.
const fewAtOnce = pLimit(4);

/** By the value of the Compression tag. */
const unpackers: Record<number, Unpacker | undefined> = {
  1: copy,
  5: unpackLzw,
  8: inflate,
  32773: unpackBits,
  32946: inflate,
};

/** At most `size` bytes. The last strip of a picture may have fewer. */
export async function unpackBlock(
  compression: number,
  packed: Uint8Array<ArrayBuffer>,
  size: number,
): Promise<ArrayBuffer> {
  const unpack = unpackers[compression];
  if (!unpack) throw unsupportedCompression(`type ${compression}`);
  const block = new Uint8Array(size);
  const length = await fewAtOnce(unpack, packed, block);
  return length < size ? block.buffer.slice(0, length) : block.buffer;
}

function copy(packed: Uint8Array, block: Uint8Array): number {
  block.set(packed.subarray(0, block.length));
  return packed.length;
}

async function inflate(packed: Uint8Array<ArrayBuffer>, block: Uint8Array): Promise<number> {
  let from = 0;
  const bites = new ReadableStream<BufferSource>({
    pull(stream) {
      stream.enqueue(packed.subarray(from, from + DEFLATE_BITE));
      from += DEFLATE_BITE;
      if (from >= packed.length) stream.close();
    },
  });
  const reader = bites.pipeThrough(new DecompressionStream("deflate")).getReader();
  let to = 0;
  while (to < block.length) {
    const { done, value } = await reader.read();
    if (done) break;
    to += copy(value, block.subarray(to));
  }
  // What follows a full block is of no concern, even if it is faulty.
  await reader.cancel().catch(() => {});
  return to;
}

/** TIFF 6.0, section 13. Each new string is an earlier one and the byte after it, so the output is the table. */
function unpackLzw(packed: Uint8Array, block: Uint8Array): number {
  let starts: number[] = [];
  let to = 0;
  for (let bit = 0; to < block.length; ) {
    const bits = Math.min(LZW.mostBits, 32 - Math.clz32(LZW.firstString + starts.length));
    const at = Math.floor(bit / 8);
    const window = (packed[at] << 16) | (packed[at + 1] << 8) | packed[at + 2];
    const code = (window >> (24 - bits - (bit % 8))) & ((1 << bits) - 1);
    bit += bits;
    if (code === LZW.end || bit > 8 * packed.length) break;
    if (code === LZW.clear) {
      starts = [];
      continue;
    }
    starts.push(to);
    const string = code - LZW.firstString;
    if (string < 0) block[to++] = code;
    else if (string + 1 >= starts.length) throw new Error(`The LZW code ${code} stands for nothing yet.`);
    else for (let from = starts[string]; from <= starts[string + 1]; from++) block[to++] = block[from];
  }
  return to;
}

/** TIFF 6.0, section 9. */
function unpackBits(packed: Uint8Array, block: Uint8Array): number {
  let to = 0;
  for (let from = 0; from < packed.length && to < block.length; ) {
    const header = packed[from++];
    if (header < 128) {
      to += copy(packed.subarray(from, from + header + 1), block.subarray(to));
      from += header + 1;
    } else if (header > 128) {
      block.fill(packed[from++], to, to + 257 - header);
      to += 257 - header;
    }
  }
  return to;
}
