import { z } from "zod";
import type { Weights } from "../models/parameters";
import { makeSpec } from "../models/registry";
import { parseRecipe, parseStored } from "../recipe/parse";
import { recipeSchema } from "../recipe/schema";
import { lastStepOf } from "../recipe/stages";
import { checkWeights } from "../weights/check-weights";
import { calibrationSchema, decibels, specSchema } from "../weights/model-file";
import { decodeSafetensors, encodeSafetensors } from "../weights/safetensors";

const CHECKPOINT_VERSION = 1;
const METADATA_KEY = "sr-studio-checkpoint";

const scores = z.object({ psnr: decibels, ssim: z.number() });
const point = scores.extend({ step: z.int() });

export const curvesSchema = z.object({
  /** Each value is the mean over the `count` steps that end at `step`. */
  loss: z.array(z.object({ step: z.int(), value: z.number(), count: z.int() })),
  validation: z.array(point),
  /** What the validation curve is scored on, and what bicubic (or the untouched input) scores there. */
  live: z
    .object({ baseline: scores, protocol: z.string(), pictures: z.int(), cropped: z.boolean() })
    .optional(),
});

/** A picture's fingerprint, and the LR files in use: none if its input is made. Terse, as a run may have a million. */
const source = z.tuple([z.number().nullable()], z.string());

const stateSchema = z.object({
  recipe: recipeSchema,
  /** The network that `weights` belong to. Its scale is 2 while pretraining. */
  spec: specSchema,
  dataset: z.string(),
  /** Whether the inputs are already as large as their targets, as in RealSR. */
  sameSize: z.boolean(),
  /** The HR paths in use, frozen at the start. */
  pictures: z.object({ train: z.array(z.string()), validation: z.array(z.string()) }),
  /** One for each of `pictures`. Runs that were begun by version 0.1.0 have none. */
  sources: z.object({ train: z.array(source), validation: z.array(source) }).optional(),
  /** The updates made so far. */
  step: z.int(),
  seconds: z.number(),
  /** How many training pictures have their uncertainty map stored. */
  mapped: z.int(),
  kernels: z.record(z.string(), z.string()),
  curves: curvesSchema,
  /** The highest point of the validation curve; `bestWeights` are from there. */
  best: point.optional(),
  /** Scores on the whole validation pictures, as of `step`. */
  final: z.object({ last: scores, best: scores, baseline: scores, protocol: z.string() }).optional(),
  calibration: calibrationSchema.optional(),
  gateThreshold: z.number().optional(),
});

const tensorGroups = [
  "weights",
  "optimizerState",
  "averageWeights",
  "bestWeights",
  "discriminator",
  "discriminatorState",
] as const;

export type Curves = z.infer<typeof curvesSchema>;
export type Scores = z.infer<typeof scores>;
export type Source = z.infer<typeof source>;
export type RunState = z.infer<typeof stateSchema>;
export type RunTensors = { weights: Weights } & Partial<Record<(typeof tensorGroups)[number], Weights>>;

/** All that a run needs to go on exactly as if it had never stopped, but for its pictures and maps. */
export type Checkpoint = RunState & RunTensors;

/** What lists and curves show of a run: a checkpoint without its weights and file names. */
export type RunSummary = Pick<
  RunState,
  "recipe" | "dataset" | "step" | "seconds" | "curves" | "best" | "final"
>;

export function summarise({ recipe, dataset, step, seconds, curves, best, final }: RunState): RunSummary {
  return { recipe, dataset, step, seconds, curves, best, final };
}

export const isFinished = ({ recipe, step }: RunSummary): boolean => step >= lastStepOf(recipe);

/** One safetensors file: the tensors as `group/name`, and the rest as JSON in its metadata. */
export function encodeCheckpoint(checkpoint: Checkpoint): Uint8Array<ArrayBuffer> {
  const tensors = tensorGroups.flatMap((group) =>
    [...(checkpoint[group] ?? [])].map(([name, tensor]) => [`${group}/${name}`, tensor] as const),
  );
  const state = Object.fromEntries(stateSchema.keyof().options.map((key) => [key, checkpoint[key]]));
  return encodeSafetensors(new Map(tensors), {
    [METADATA_KEY]: JSON.stringify({ version: CHECKPOINT_VERSION, ...state }),
  });
}

export function decodeCheckpoint(bytes: Uint8Array): Checkpoint {
  const { tensors, metadata } = decodeSafetensors(bytes);
  const text = metadata[METADATA_KEY];
  if (!text)
    throw new Error("This file holds weights, but not a run. Fine-tune from it instead of resuming.");
  const state = parseStored("checkpoint", stateSchema, JSON.parse(text), CHECKPOINT_VERSION);
  const checkpoint: Checkpoint = { ...state, weights: new Map() };
  for (const group of tensorGroups) {
    const members = [...tensors].filter(([key]) => key.startsWith(`${group}/`));
    if (members.length === 0) continue;
    checkpoint[group] = new Map(members.map(([key, tensor]) => [key.slice(group.length + 1), tensor]));
  }
  try {
    parseRecipe(state.recipe);
    checkWeights({ spec: makeSpec(state.spec.name, state.spec), weights: checkpoint.weights });
  } catch (cause) {
    throw new Error(`This checkpoint is damaged. ${(cause as Error).message}`, { cause });
  }
  return checkpoint;
}
