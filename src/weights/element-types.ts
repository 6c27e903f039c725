export interface ElementType {
  bytes: number;
  /** Little-endian. */
  read(view: DataView, offset: number): number;
}

function halfToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent ? sign * 2 ** (exponent - 15) * (1 + fraction) : sign * 2 ** -14 * fraction;
}

const word = new DataView(new ArrayBuffer(4));

/** A bfloat16 is the upper half of a float32. */
function bfloatToFloat(bits: number): number {
  word.setUint16(0, bits);
  return word.getFloat32(0);
}

/** By their safetensors names. */
export const elementTypes = {
  F64: { bytes: 8, read: (view, offset) => view.getFloat64(offset, true) },
  F32: { bytes: 4, read: (view, offset) => view.getFloat32(offset, true) },
  F16: { bytes: 2, read: (view, offset) => halfToFloat(view.getUint16(offset, true)) },
  BF16: { bytes: 2, read: (view, offset) => bfloatToFloat(view.getUint16(offset, true)) },
  I64: { bytes: 8, read: (view, offset) => Number(view.getBigInt64(offset, true)) },
  I32: { bytes: 4, read: (view, offset) => view.getInt32(offset, true) },
  U8: { bytes: 1, read: (view, offset) => view.getUint8(offset) },
  BOOL: { bytes: 1, read: (view, offset) => view.getUint8(offset) },
} satisfies Record<string, ElementType>;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const bytesOf = (values: Float32Array | Int32Array): Uint8Array =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** Always a copy: the bytes need not be aligned, and the result must not keep the whole file alive. */
export function toFloats(bytes: Uint8Array, type: ElementType): Float32Array {
  const values = new Float32Array(bytes.length / type.bytes);
  if (type === elementTypes.F32) bytesOf(values).set(bytes);
  else {
    const view = viewOf(bytes);
    for (let index = 0; index < values.length; index++) values[index] = type.read(view, index * type.bytes);
  }
  return values;
}
