import type { Box } from "../image/picture";
import { areaOf, intersect } from "./tiles";

/** What a node of a network holds per cell: density × density pixels of `channels` values. */
export interface Layout {
  density: number;
  channels: number;
}

/** A node's values over part of a picture, on the host. */
export interface Field extends Layout {
  /** In cells of the whole picture. */
  box: Box;
  /** [box.height·density, box.width·density, channels]. */
  values: Float32Array;
}

const floatsPerCell = ({ density, channels }: Layout): number => density ** 2 * channels;

export const totalFloats = (layouts: readonly Layout[]): number =>
  layouts.reduce((sum, layout) => sum + floatsPerCell(layout), 0);

export const emptyField = ({ density, channels }: Layout, box: Box): Field => ({
  density,
  channels,
  box,
  values: new Float32Array(areaOf(box) * floatsPerCell({ density, channels })),
});

/** The index in `values` of the pixel (x, y), counted at the field's density from the picture's corner. */
export const indexIn = ({ box, density, channels }: Field, x: number, y: number): number =>
  ((y - box.top * density) * box.width * density + x - box.left * density) * channels;

/** Copies what two fields of one layout share inside `within`. */
export function copyField(from: Field, to: Field, within: Box = to.box): void {
  const { left, top, width, height } = intersect(intersect(from.box, to.box), within);
  const { density, channels } = from;
  for (let y = top * density; y < (top + height) * density; y++) {
    const start = indexIn(from, left * density, y);
    to.values.set(
      from.values.subarray(start, start + width * density * channels),
      indexIn(to, left * density, y),
    );
  }
}

/** The field over another box, with zeros where it has no values. A field that fits is not copied. */
export function cropField(field: Field, box: Box): Field {
  if ((["left", "top", "width", "height"] as const).every((key) => field.box[key] === box[key])) return field;
  const cropped = emptyField(field, box);
  copyField(field, cropped);
  return cropped;
}

export function onesOver(box: Box): Field {
  const ones = emptyField({ density: 1, channels: 1 }, box);
  ones.values.fill(1);
  return ones;
}
