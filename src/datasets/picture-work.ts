// All decoding and degrading, as async functions on plain data, so that a host can run them on other threads.

import pLimit from "p-limit";
import { decodePicture, encodePicture } from "../image/codec";
import { PictureError } from "../image/formats";
import { crop } from "../image/geometry";
import type { Box, Picture, Size } from "../image/picture";
import { resizeBicubic } from "../image/resize";
import { Draws } from "../recipe/random";
import type { Degradation } from "../recipe/schema";
import { degrade, methodOf } from "./degrade";
import { brightened, fingerprintOf, isBlank, type Signature, shrink, signatureOf } from "./likeness";
import { doubtAbout, doubtAboutDepth, ratioOf } from "./pair-check";

const THUMBNAIL_SIDE = 160;
/** The LR pixels around a tile that reach into it through blurring, reducing and enlarging again. */
const TILE_MARGIN = 4;

export interface Fault {
  fault: string;
}

export interface HrFacts extends Size {
  signature: Signature;
  fingerprint: number;
  blank: boolean;
  /** A JPEG. */
  thumbnail?: Uint8Array;
  lrs: (LrFacts | Fault)[];
}

export interface LrFacts extends Size {
  signature: Signature;
  doubt?: string;
}

export interface PairJob {
  hr: Uint8Array;
  /** Without it, the input is made from the HR picture. */
  lr?: Uint8Array;
  /** The part of the HR picture in use, from its top left corner. */
  size: Size;
  degradation: Degradation;
  seed: number;
}

export interface TileJob extends PairJob {
  /** In HR pixels, on the LR grid. */
  boxes: Box[];
  /** Enlarge the inputs by bicubic to the targets' size. */
  enlarge: boolean;
}

/** `input` is as large as `target`, or 1/scale of it. */
export interface Tile {
  input: Picture;
  target: Picture;
}

/** Decodes an HR file and its LR files in full, and says what they hold or why they cannot be used. */
async function check(hr: Uint8Array, lrs: Uint8Array[], withThumbnail: boolean): Promise<HrFacts | Fault> {
  const decoded = await lookAt(hr);
  if ("fault" in decoded) return decoded;
  const picture = brightened(decoded);
  const { width, height } = picture;
  const factor = Math.min(1, THUMBNAIL_SIDE / Math.max(width, height));
  const small = shrink(picture, { width: Math.ceil(width * factor), height: Math.ceil(height * factor) });
  return {
    width,
    height,
    signature: signatureOf(small),
    fingerprint: fingerprintOf(small),
    blank: isBlank(picture),
    thumbnail: withThumbnail ? await encodePicture(small, "jpeg", 80) : undefined,
    lrs: await Promise.all(lrs.map((lr) => checkLr(decoded, picture, lr))),
  };
}

async function makePair(job: PairJob): Promise<Tile> {
  const { target, input } = await decodePair(job);
  return {
    target,
    input: input ?? (await degrade(target, job.degradation, new Draws(job.seed, "degrade"))),
  };
}

/** Degrades only the tiles, not the picture. Noise is left for each patch to add afresh. */
async function cutTiles(job: TileJob): Promise<Tile[]> {
  const { degradation, size } = job;
  const method = methodOf(degradation);
  // JPEG's blocks lie on the whole picture's grid.
  const whole = method === "jpeg" ? await makePair(job) : await decodePair(job);
  const tiles: Tile[] = [];
  for (const [index, box] of job.boxes.entries()) {
    const wide = widen(box, TILE_MARGIN * degradation.scale, size);
    let input = whole.input ? cropAlike(whole.input, size, wide) : crop(whole.target, wide);
    if (!whole.input && method !== "noise") {
      input = await degrade(input, degradation, new Draws(job.seed, "degrade", index));
    }
    if (job.enlarge && input.width < wide.width) input = resizeBicubic(input, wide);
    const inner = { ...box, left: box.left - wide.left, top: box.top - wide.top };
    tiles.push({ input: cropAlike(input, wide, inner), target: crop(whole.target, box) });
  }
  return tiles;
}

// One thread gains nothing from interleaving these, and would hold a decoded picture for each.
const inTurn = pLimit(1);

export const pictureWork = {
  check: (...values: Parameters<typeof check>) => inTurn(check, ...values),
  makePair: (job: PairJob) => inTurn(makePair, job),
  cutTiles: (job: TileJob) => inTurn(cutTiles, job),
};

export type PictureWork = typeof pictureWork;

/** Sends each call to the worker that has the fewest in hand. */
export function spreadWork(workers: PictureWork[]): PictureWork {
  const inHand = workers.map(() => 0);
  async function onIdlest<Result>(call: (worker: PictureWork) => Promise<Result>): Promise<Result> {
    const index = inHand.indexOf(Math.min(...inHand));
    inHand[index]++;
    try {
      return await call(workers[index]);
    } finally {
      inHand[index]--;
    }
  }
  return {
    check: (...values) => onIdlest((worker) => worker.check(...values)),
    makePair: (job) => onIdlest((worker) => worker.makePair(job)),
    cutTiles: (job) => onIdlest((worker) => worker.cutTiles(job)),
  };
}

/** For checks alone. An error's class does not survive the way back from a worker, so a fault returns as data. */
async function lookAt(bytes: Uint8Array): Promise<Picture | Fault> {
  try {
    return await decodePicture(bytes);
  } catch (error) {
    if (error instanceof PictureError) return { fault: error.message };
    throw error;
  }
}

async function checkLr(decodedHr: Picture, hr: Picture, bytes: Uint8Array): Promise<LrFacts | Fault> {
  const decoded = await lookAt(bytes);
  if ("fault" in decoded) return decoded;
  const lr = brightened(decoded);
  const ratio = ratioOf(hr, lr);
  const doubt =
    ratio === undefined ? undefined : (doubtAboutDepth(decodedHr, decoded) ?? doubtAbout(hr, lr, ratio));
  return { width: lr.width, height: lr.height, signature: signatureOf(lr), doubt };
}

async function decodePair({ hr, lr, size }: PairJob): Promise<{ target: Picture; input?: Picture }> {
  const target = await decodePicture(hr);
  if (target.width < size.width || target.height < size.height) {
    throw new Error("It has changed since the dataset was opened. Put it back, or start anew.");
  }
  return { target: trim(target, size), input: lr && trim(await decodePicture(lr), size) };
}

/** The colours alone, and no larger than `size`. */
function trim({ width, height, rgb, grey }: Picture, size: Size): Picture {
  const opaque = { width, height, rgb, grey };
  const fits = width <= size.width && height <= size.height;
  return fits ? opaque : crop(opaque, { left: 0, top: 0, width: size.width, height: size.height });
}

function widen(box: Box, margin: number, within: Size): Box {
  const left = Math.max(0, box.left - margin);
  const top = Math.max(0, box.top - margin);
  const width = Math.min(within.width, box.left + box.width + margin) - left;
  const height = Math.min(within.height, box.top + box.height + margin) - top;
  return { left, top, width, height };
}

/** The part of `picture` that matches `box` in a version of it that has the size `full`. */
function cropAlike(picture: Picture, full: Size, { left, top, width, height }: Box): Picture {
  const ratio = full.width / picture.width;
  return crop(picture, {
    left: left / ratio,
    top: top / ratio,
    width: width / ratio,
    height: height / ratio,
  });
}
