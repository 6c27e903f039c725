import { z } from "zod";
import { modelNames } from "../models/registry";
import { entries } from "../models/spec";
import { augmentSchema } from "./augment-schema";

export const RECIPE_VERSION = 1;
export const MAX_STEPS = 100_000_000;

const whole = (min: number, max: number, value: number, description: string) =>
  z.int().min(min).max(max).default(value).describe(description);
const real = (min: number, max: number, value: number, description: string) =>
  z.number().min(min).max(max).default(value).describe(description);
const flag = (value: boolean, description: string) => z.boolean().default(value).describe(description);
const oneOf = <const Name extends string>(
  names: readonly Name[],
  value: NoInfer<Name>,
  description: string,
) =>
  z
    .enum(names)
    .default(value as never)
    .describe(description);

const anyStep = z.int().min(0).max(MAX_STEPS);

export const tasks = ["sr", "denoise", "jpeg", "restore"] as const;
export const protocols = ["usual", "cutblur", "eudc"] as const;

const optimizerSchema = z.strictObject({
  kind: oneOf(
    ["muon", "adam"],
    "muon",
    "Muon moves the body's filters and Adam the rest, or Adam moves all.",
  ),
  muonRate: z.number().min(1e-7).max(0.1).optional().describe("Muon's rate. Unset, it suits the network."),
  adamRate: z.number().min(1e-8).max(0.1).optional().describe("Adam's rate. Unset, it suits the network."),
  beta1: real(0, 0.999, 0.9, "The decay of Adam's mean."),
  beta2: real(0, 0.99999, 0.99, "The decay of Adam's variance."),
  clip: real(0, 1000, 0, "The bound on each gradient value; 0 for none."),
  ema: real(0, 0.99999, 0, "The decay of a running average that is scored and saved; 0 for none."),
  warmup: whole(0, 100_000, 20, "The steps over which the rates rise from zero."),
  schedule: oneOf(
    ["decay", "halve"],
    "decay",
    "Hold until half-way and fall to zero, or halve at set points.",
  ),
  halveAt: z.array(z.number().min(0).max(1)).max(20).default([]).describe("Shares of a stage, for `halve`."),
});

const lossSchema = z.strictObject({
  pixel: real(0, 1000, 1, "The weight of L1 on the picture."),
  perceptual: real(0, 1000, 0, "The weight of L1 on a pretrained network's features."),
  backbone: oneOf(["vgg19", "squeeze"], "vgg19", "The add-on that the perceptual loss uses."),
  adversarial: real(0, 1000, 0, "The weight of the relativistic GAN loss."),
  pixelOnlyShare: real(0, 0.9, 0, "The share of the first stage that trains on L1 alone, before those two."),
  easy: real(0, 1000, 1, "EU-DC: the weight of the easy branch's loss."),
  hard: real(0, 1000, 4, "EU-DC: the weight of the hard branch's loss."),
});

const eudcSchema = z.strictObject({
  baseShare: real(0.05, 1, 0.5, "The share of the steps in stage 1. At 1 the run is IG-DC alone."),
  maps: oneOf(["uncertainty", "harris"], "uncertainty", "What guides stage 3; `harris` is the control."),
  passes: whole(2, 200, 20, "The Monte Carlo passes of stage 2."),
  softMaps: flag(true, "Use all 256 levels of the map. The paper uses Otsu's two."),
});

/** All that describes a run. The form's limits and the command line's checks both come from here. */
export const recipeSchema = z.strictObject({
  version: z.literal(RECIPE_VERSION).default(RECIPE_VERSION),

  task: oneOf(tasks, "sr", "Super-resolution, denoising, JPEG artefact removal, or any same-size pairs."),
  scale: whole(1, 4, 2, "The enlargement: 2, 3 or 4 for super-resolution, else 1."),
  degradation: oneOf(["bicubic", "realistic"], "bicubic", "How LR pictures are made from HR ones."),
  sigma: real(1, 100, 30, "Denoising: the noise's deviation, in grey levels."),
  quality: whole(1, 100, 10, "JPEG: the quality that inputs are saved at."),
  dataFraction: real(0.001, 1, 1, "The share of the training pictures to use, from the first."),
  protocol: oneOf(protocols, "usual", "The rules of scoring: channels, rounding and border."),

  model: oneOf(modelNames, "compact-s", "The network."),
  modelSettings: z
    .record(z.string(), z.number())
    .default({})
    .describe("Changes to the network's own settings."),
  entry: oneOf(entries, "nearest", "How the input is enlarged for the network; `lr` leaves it as it is."),
  fineTunes: z.string().max(500).optional().describe("The name of the model that the run starts from."),

  steps: whole(1, MAX_STEPS, 2000, "The updates, over all stages."),
  hours: z
    .number()
    .min(0.001)
    .max(10_000)
    .optional()
    .describe("Train for this long; `steps` is then worked out."),
  batch: whole(1, 1024, 16, "The patches in each update."),
  patch: whole(4, 512, 24, "The side of a patch, in LR pixels."),
  seed: whole(0, 2 ** 31 - 1, 1, "Fixes the first weights, the patches and the augmentations."),
  flips: flag(true, "Flip and rotate patches at random."),
  pretrainShare: real(0, 0.9, 0, "The share of the steps that train at ×2 first."),
  optimizer: optimizerSchema.prefault({}),
  loss: lossSchema.prefault({}),
  eudc: eudcSchema.prefault({}),

  augment: augmentSchema.prefault({}),
  augmentDelay: real(
    0,
    1,
    0.2,
    "The share of the run before `augment` begins. From step 0, CutBlur can collapse.",
  ),
  changes: z
    .array(z.strictObject({ step: anyStep, augment: augmentSchema }))
    .max(10_000)
    .default([])
    .describe("Augmentations that were switched during the run; each holds from its step on."),
  finish: z
    .strictObject({ from: anyStep, to: anyStep })
    .optional()
    .describe("An early end: between these steps the rates fall to zero."),
});

export type Recipe = z.infer<typeof recipeSchema>;
export type RecipeInput = z.input<typeof recipeSchema>;
export type Task = Recipe["task"];
export type ProtocolName = Recipe["protocol"];

/** The part of a recipe that says how a network's input is made from its target. */
export type Degradation = Pick<Recipe, "task" | "scale" | "degradation" | "sigma" | "quality">;
