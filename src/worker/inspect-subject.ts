// The picture that the Inspect screen looks at: what the models are given, and the truth if there is one.

import { DatasetError, type Pair } from "../datasets/dataset";
import { degrade } from "../datasets/degrade";
import { loadPair } from "../datasets/pairs";
import { decodePicture } from "../image/codec";
import { cropToMultiple } from "../image/geometry";
import type { Picture, Size } from "../image/picture";
import { type Protocol, resolveProtocol } from "../metrics/protocol";
import { Draws } from "../recipe/random";
import type { Recipe } from "../recipe/schema";
import { cropPair, detailedCrop } from "../training/live-set";
import { type AskedDegradation, testRecipe } from "../training/model-test";
import type { ModelFile } from "../weights/model-file";
import { openDataset } from "./shared-store";

export type Source =
  | { datasetId: string; path: string }
  /** `opened` tells files apart, as requests are compared as JSON. Unless it is the truth, it is the input. */
  | { file: File; opened: number; isTruth: boolean };

export interface SubjectRequest {
  source: Source;
  degradation: AskedDegradation;
  /** Keeps the most detailed square of this side, which must divide by every scale. */
  side?: number;
}

export interface Subject {
  name: string;
  input: Picture;
  target?: Picture;
  /** Of the results. */
  size: Size;
  recipe: Recipe;
  protocol: Protocol;
  /** Whether it was too large to be shown whole. */
  trimmed: boolean;
}

/** Each model adds a picture and several maps of floats, in the worker and in the page. */
const MAX_SIDE = 3000;

let latest: { key: string; subject: Subject } | undefined;

export function forgetSubject(): void {
  latest = undefined;
}

/** What the request leaves open is as `model` was trained. The same request gives the same object. */
export async function loadSubject(request: SubjectRequest, model: ModelFile): Promise<Subject> {
  const { source, degradation, side } = request;
  const recipe = testRecipe(degradation, model, { name: "the picture", scales: [] });
  const key = JSON.stringify([request, recipe]);
  if (latest?.key === key) return latest.subject;

  const whole = await ("file" in source ? fromFile(source, recipe) : fromDataset(source, recipe));
  const hasTruth = !("file" in source) || source.isTruth;
  const factor = hasTruth ? 1 : recipe.scale;
  const trimmed = !side && factor * Math.max(whole.target.width, whole.target.height) > MAX_SIDE;
  const { name, input, target } = side
    ? detailedCrop(whole, side / factor)
    : cropPair(whole, MAX_SIDE / factor);
  const subject = {
    name,
    input,
    target: hasTruth ? target : undefined,
    size: { width: factor * target.width, height: factor * target.height },
    recipe,
    protocol: resolveProtocol("usual", recipe),
    trimmed,
  };
  latest = { key, subject };
  return subject;
}

async function fromDataset(
  { datasetId, path }: Extract<Source, { path: string }>,
  recipe: Recipe,
): Promise<Pair> {
  const data = await openDataset(datasetId);
  const item = data.dataset.items.find(({ hr }) => hr === path);
  if (!item) throw new DatasetError(`${data.dataset.name} no longer has ${path}. Choose another picture.`);
  return loadPair(data, item, recipe);
}

/** Without a truth, the pair holds the input twice. */
async function fromFile({ file, isTruth }: Extract<Source, { file: File }>, recipe: Recipe): Promise<Pair> {
  const name = file.name.replace(/\.\w+$/, "");
  const { alpha: _, ...picture } = await decodePicture(new Uint8Array(await file.arrayBuffer())).catch(
    (cause) => {
      throw new Error(`${file.name}: ${cause.message}`, { cause });
    },
  );
  if (!isTruth) return { name, input: picture, target: picture };
  if (Math.min(picture.width, picture.height) < recipe.scale) {
    throw new Error(`${file.name} is too small to be reduced ×${recipe.scale}. Use it as the input instead.`);
  }
  const target = cropToMultiple(picture, recipe.scale);
  return { name, target, input: await degrade(target, recipe, new Draws(0, "degrade")) };
}
