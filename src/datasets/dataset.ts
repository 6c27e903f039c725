import type { Picture, Size } from "../image/picture";

export const DATASET_VERSION = 1;

/** A file as it came: dropped, on disk, in a zip or in the browser's store. */
export interface SourceFile {
  /** With `/` between folders. */
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

export type Split = "train" | "validation";

/** A usable picture, or pair of pictures. Its size is the HR picture's, after any crop to fit its LR picture. */
export interface Item extends Size {
  name: string;
  split: Split;
  /** The path of the HR file. */
  hr: string;
  /** The LR files by scale. One may be as large as the HR picture, as in RealSR; scale 1 is any such pair. */
  lr: Record<number, { path: string; sameSize: boolean }>;
}

export interface Problem {
  file: string;
  reason: string;
}

/** What the importer found, as plain data. */
export interface Dataset {
  version: number;
  name: string;
  /** For people, such as "DIV2K" or "Plain pictures". */
  layout: string;
  /** The scales that LR files exist for. Empty for plain pictures. */
  scales: number[];
  /** Whether we chose the validation pictures, because the files named none. */
  heldOut: boolean;
  items: Item[];
  /** Files that were left out. */
  problems: Problem[];
  /** Files that are used, but deserve a look. */
  warnings: Problem[];
}

/** A whole picture and what a network is given of it: `input` is as large as `target`, or 1/scale of it. */
export interface Pair {
  name: string;
  input: Picture;
  target: Picture;
}

/** Square patches in 0..1. */
export interface Batch {
  count: number;
  /** The side of a patch, in HR pixels. */
  size: number;
  /** [count, size, size, 3]: the degraded patches, enlarged to the targets' size. */
  input: Float32Array;
  /** [count, size, size, 3]. */
  target: Float32Array;
  /** [count, size, size]: a map of each picture, cropped and flipped with its patch. */
  guide?: Float32Array;
}
