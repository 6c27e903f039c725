// https://github.com/huggingface/safetensors: the header's length, a JSON header, then the data.
import { z } from "zod";
import { sizeOf, type Weights } from "../models/parameters";
import { bytesOf, type ElementType, elementTypes, toFloats, viewOf } from "./element-types";
import { damaged, WeightsError } from "./errors";

const HEADER_START = 8;
/** The reference reader's limit. */
const MAX_HEADER_BYTES = 100_000_000;

const natural = z.int().min(0);
const metadataSchema = z.record(z.string(), z.string()).nullish();
const entriesSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(natural), data_offsets: z.tuple([natural, natural]) }),
);

export const isSafetensors = (bytes: Uint8Array): boolean =>
  bytes[HEADER_START] === "{".charCodeAt(0) && viewOf(bytes).getBigUint64(0, true) <= MAX_HEADER_BYTES;

export function encodeSafetensors(
  tensors: Weights,
  metadata?: Record<string, string>,
): Uint8Array<ArrayBuffer> {
  let end = 0;
  const entries = [...tensors].map(([name, { shape, values }]) => {
    const begin = end;
    end += values.byteLength;
    return [name, { dtype: "F32", shape, data_offsets: [begin, end] }] as const;
  });
  const header = new TextEncoder().encode(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  if (header.length > MAX_HEADER_BYTES) {
    throw new WeightsError(
      `The file could not be read back: its header is over ${MAX_HEADER_BYTES / 1e6} MB. Use fewer pictures, or shorter paths.`,
    );
  }
  // Padded with spaces, so that other readers can view the data in place.
  const dataStart = HEADER_START + 8 * Math.ceil(header.length / 8);
  const bytes = new Uint8Array(dataStart + end).fill(" ".charCodeAt(0), HEADER_START, dataStart);
  viewOf(bytes).setBigUint64(0, BigInt(dataStart - HEADER_START), true);
  bytes.set(header, HEADER_START);
  for (const [index, { values }] of [...tensors.values()].entries()) {
    bytes.set(bytesOf(values), dataStart + entries[index][1].data_offsets[0]);
  }
  return bytes;
}

/** Every tensor comes back as float32. */
export function decodeSafetensors(bytes: Uint8Array): { tensors: Weights; metadata: Record<string, string> } {
  if (!isSafetensors(bytes)) throw damaged("it does not begin as safetensors do");
  const dataStart = HEADER_START + Number(viewOf(bytes).getBigUint64(0, true));
  if (dataStart > bytes.length) throw damaged("it ends inside its header");
  const { entries, metadata } = parseHeader(bytes.subarray(HEADER_START, dataStart));
  const data = bytes.subarray(dataStart);

  const tensors: Weights = new Map();
  let position = 0;
  const inOrder = Object.entries(entries).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
  for (const [name, { dtype, shape, data_offsets }] of inOrder) {
    const type = elementTypeOf(name, dtype);
    const [begin, end] = data_offsets;
    if (begin !== position || end - begin !== sizeOf(shape) * type.bytes) {
      throw damaged(`the place of "${name}" does not fit its shape or its neighbours`);
    }
    if (end > data.length) throw damaged(`it ends inside "${name}"`);
    tensors.set(name, { shape, values: toFloats(data.subarray(begin, end), type) });
    position = end;
  }
  if (position < data.length) throw damaged("it goes on after its last tensor");
  return { tensors, metadata };
}

function parseHeader(bytes: Uint8Array) {
  try {
    const { __metadata__, ...entries } = JSON.parse(new TextDecoder().decode(bytes));
    return { entries: entriesSchema.parse(entries), metadata: metadataSchema.parse(__metadata__) ?? {} };
  } catch {
    throw damaged("its header is not a list of tensors");
  }
}

function elementTypeOf(name: string, dtype: string): ElementType {
  if (Object.hasOwn(elementTypes, dtype)) return elementTypes[dtype as keyof typeof elementTypes];
  throw new WeightsError(`"${name}" has the type ${dtype}, which is not supported. Save it as F32 or F16.`);
}
