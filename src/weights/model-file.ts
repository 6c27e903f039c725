// Our own format: safetensors whose metadata says how to build the network and how it was trained.
import { z } from "zod";
import { makeSpec } from "../models/registry";
import { entries, type Model } from "../models/spec";
import { refuseNewer } from "../recipe/parse";
import { RECIPE_VERSION, type Recipe, recipeSchema } from "../recipe/schema";
import { checkWeights } from "./check-weights";
import { damaged } from "./errors";
import { encodeSafetensors } from "./safetensors";
import type { TensorFile } from "./tensor-file";

const MODEL_VERSION = 1;
const METADATA_KEY = "sr-studio-model";

export interface ModelFile extends Model {
  training?: {
    recipe: Recipe;
    step: number;
    dataset: string;
    trainedWithDropout: boolean;
    /** Its inputs were already as large as their targets, as RealSR's are, so it is not meant for LR input. */
    sameSize?: boolean;
    scores?: { psnr: number; ssim: number; baselinePsnr: number; protocol: string };
  };
  /** Monte Carlo deviation → expected error, in grey levels. */
  calibration?: { deviations: number[]; errors: number[] };
}

/** JSON writes an infinite PSNR as null. */
export const decibels = z
  .number()
  .nullable()
  .transform((value) => value ?? Number.POSITIVE_INFINITY);

export const specSchema = z.object({
  name: z.string(),
  settings: z.record(z.string(), z.number()),
  scale: z.int(),
  entry: z.enum(entries),
});

export const calibrationSchema = z.object({ deviations: z.array(z.number()), errors: z.array(z.number()) });

const descriptionSchema = z.object({
  spec: specSchema,
  training: z
    .object({
      recipe: recipeSchema,
      step: z.int(),
      dataset: z.string(),
      trainedWithDropout: z.boolean(),
      sameSize: z.boolean().optional(),
      scores: z
        .object({ psnr: decibels, ssim: z.number(), baselinePsnr: decibels, protocol: z.string() })
        .optional(),
    })
    .optional(),
  calibration: calibrationSchema.optional(),
  gateThreshold: z.number().optional(),
});

export function encodeModel({
  spec,
  weights,
  training,
  calibration,
  gateThreshold,
}: ModelFile): Uint8Array<ArrayBuffer> {
  const description = { version: MODEL_VERSION, spec, training, calibration, gateThreshold };
  return encodeSafetensors(weights, { [METADATA_KEY]: JSON.stringify(description) });
}

/** Undefined for a file that another tool wrote. */
export function describedModel({ tensors, metadata }: TensorFile): ModelFile | undefined {
  if (!(METADATA_KEY in metadata)) return undefined;
  const stored = parseJson(metadata[METADATA_KEY]);
  refuseNewer("model", stored, MODEL_VERSION);
  refuseNewer("model's recipe", stored?.training?.recipe, RECIPE_VERSION);
  const { data, error } = descriptionSchema.safeParse(stored);
  if (!data) throw damaged(`its description is wrong at "${error.issues[0].path.join(".")}"`);
  const file = { ...data, spec: makeSpec(data.spec.name, data.spec), weights: tensors };
  checkWeights(file);
  return file;
}

function parseJson(text: string): { training?: { recipe?: unknown } } | null {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged("its description is not JSON");
  }
}
