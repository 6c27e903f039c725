import type { Picture, Size } from "../image/picture";

export const DATASET_VERSION = 1;

/** A file as it came: dropped, on disk, in a zip or in the browser's store. */
export interface SourceFile {
  /** With `/` between folders. */
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
  /** The CRC-32 that its zip gives. */
  checksum?: number;
  /** Why it cannot be used, where that is known without reading it: a broken zip, a dead link. */
  refusal?: string;
}

export type Split = "train" | "validation";

export interface LrFile extends Size {
  path: string;
  sameSize: boolean;
  /** Whether its layout promises a plain bicubic reduction, which we could make ourselves. */
  bicubic: boolean;
}

/** A usable picture, or pair of pictures. Its size is the HR file's; `targetSize` gives the part in use. */
export interface Item extends Size {
  name: string;
  split: Split;
  /** The path of the HR file. */
  hr: string;
  /** The LR files by scale. One may be as large as the HR picture, as in RealSR; scale 1 is any such pair. */
  lr: Record<number, LrFile>;
  /** Equal for copies of one HR picture, in any dataset. A blank picture has none. */
  fingerprint?: number;
  /** Near for look-alikes, in any dataset. Blank pictures have none, nor have those imported by version 0.1.0. */
  sketch?: string;
}

export const pathsOf = ({ hr, lr }: Item): string[] => [hr, ...Object.values(lr).map(({ path }) => path)];

export interface Problem {
  file: string;
  reason: string;
}

/** The files, or a recipe's use of them, are at fault. */
export class DatasetError extends Error {
  override name = "DatasetError";
}

/** The choice that takes every picture as HR, whatever its path says. */
export const PLAIN = "plain";

/** The files can be read in several ways. Import them again with one of `choices` as the `layout`. */
export class AmbiguousLayoutError extends DatasetError {
  override name = "AmbiguousLayoutError";

  constructor(
    readonly question: string,
    readonly choices: string[],
  ) {
    super(`${question} Choose the layout ${choices.map((choice) => `"${choice}"`).join(" or ")}.`);
  }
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
  /** Items as they were before added files changed the pairing, for the runs that began with them. */
  formerItems?: Item[];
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
