import { onlyAugments } from "./augment-choice";
import { changeRecipe, RecipeError } from "./parse";
import type { Recipe, RecipeInput } from "./schema";

export interface Preset {
  title: string;
  group: "Everyday" | "CutBlur paper" | "EU-DC paper";
  description: string;
  /** The dataset that the paper's figures come from. */
  dataset?: string;
  recipe: RecipeInput;
}

/** Adam at 1e-4, halved at the given thousands of steps, as in both papers. */
const paperSchedule = (thousands: number, halveAt: number[], beta2: number, stages = 1): RecipeInput => ({
  steps: stages * thousands * 1000,
  augmentDelay: 0,
  optimizer: {
    kind: "adam",
    adamRate: 1e-4,
    beta2,
    warmup: 0,
    schedule: "halve",
    halveAt: halveAt.map((step) => step / thousands),
  },
});

/** MoA draws CutBlur with 0.4 on RealSR, against 0.1 for each of the other six. */
export function moa(probability: number, cutblurWeight = 1): RecipeInput["augment"] {
  const { methods, controls } = onlyAugments(["moa"]);
  return {
    probability,
    controls,
    methods: { ...methods, cutblur: { enabled: true, weight: cutblurWeight } },
  };
}

// From the CutBlur code (clovaai/cutblur); the paper itself gives almost no recipe.
const cutblurNetworks = {
  srcnn: { batch: 16, thousands: 700, halveAt: [200, 400, 600], probability: 0.2 },
  carn: { batch: 64, thousands: 700, halveAt: [400], probability: 0.2 },
  rcan: { batch: 16, thousands: 1000, halveAt: [200, 400, 600, 800], probability: 1 },
  edsr: { batch: 16, thousands: 700, halveAt: [200, 400, 600], probability: 1 },
};
type CutblurNetwork = keyof typeof cutblurNetworks;

function cutblurPreset(model: CutblurNetwork, setting: "div2k" | "pretrained" | "realsr"): Preset {
  const { batch, thousands, halveAt, probability } = cutblurNetworks[model];
  const pretrained = setting === "pretrained";
  const schedule = paperSchedule(thousands, halveAt, 0.999, pretrained ? 2 : 1);
  const where = { div2k: "DIV2K", pretrained: "DIV2K, from ×2", realsr: "RealSR" }[setting];
  return {
    title: `${model.toUpperCase()} ×4 with MoA on ${where}`,
    group: "CutBlur paper",
    description: pretrained
      ? "A full schedule at ×2, then another at ×4 (Table 3)."
      : "From scratch (Tables 1 to 3).",
    dataset: setting === "realsr" ? "RealSR version 1, both cameras" : "DIV2K, bicubic",
    recipe: {
      ...schedule,
      model,
      scale: 4,
      batch,
      patch: 48,
      protocol: "cutblur",
      pretrainShare: pretrained ? 0.5 : 0,
      // The code clips at 0.5, with a loss on 0..255.
      optimizer: { ...schedule.optimizer, clip: pretrained && model === "rcan" ? 0.5 / 255 : 0 },
      augment: setting === "realsr" ? moa(1, 4) : moa(probability),
    },
  };
}

function restorationPreset(task: "denoise" | "jpeg"): Preset {
  const denoises = task === "denoise";
  return {
    title: denoises ? "EDSR denoising with MoA" : "EDSR JPEG clean-up with MoA",
    group: "CutBlur paper",
    description: denoises ? "Gaussian noise, σ 30 (Tables 4 and 12)." : "Quality 10 (Tables 5 and 13).",
    dataset: `DIV2K, scored on ${denoises ? "Kodak24" : "LIVE1"}`,
    recipe: {
      ...paperSchedule(1000, [300, 550, 800], 0.999),
      task,
      model: "edsr",
      patch: 48,
      protocol: "cutblur",
      augment: moa(0.6),
    },
  };
}

const ganSchedule = (stages: number): RecipeInput => ({
  ...paperSchedule(400, [50, 100, 200, 300], 0.99, stages),
  scale: 4,
  patch: 32,
});

const everyday = (title: string, description: string, recipe: RecipeInput): Preset => ({
  title,
  group: "Everyday",
  description,
  recipe,
});

export const presets = {
  quick: everyday("Quick", "The smallest network, for a first look.", { steps: 500 }),
  standard: everyday("Standard", "The smallest network, trained nearly as far as it goes.", {}),
  better: everyday("Better", "A mid-sized network. Wants a GPU.", {
    model: "compact-m",
    steps: 10_000,
    patch: 32,
  }),
  long: everyday("Long", "Real-ESRGAN's Compact network, at full size. Needs a GPU.", {
    model: "compact",
    steps: 100_000,
    patch: 48,
  }),
  "real-world": everyday(
    "Real-world",
    "Learns to undo blur, noise and JPEG too, from clean pictures alone.",
    {
      model: "compact-m",
      degradation: "realistic",
      steps: 20_000,
      patch: 32,
    },
  ),

  "cutblur-srcnn": cutblurPreset("srcnn", "div2k"),
  "cutblur-carn": cutblurPreset("carn", "div2k"),
  "cutblur-rcan": cutblurPreset("rcan", "div2k"),
  "cutblur-edsr": cutblurPreset("edsr", "div2k"),
  "cutblur-carn-pretrained": cutblurPreset("carn", "pretrained"),
  "cutblur-rcan-pretrained": cutblurPreset("rcan", "pretrained"),
  "cutblur-edsr-pretrained": cutblurPreset("edsr", "pretrained"),
  "cutblur-carn-realsr": cutblurPreset("carn", "realsr"),
  "cutblur-rcan-realsr": cutblurPreset("rcan", "realsr"),
  "cutblur-edsr-realsr": cutblurPreset("edsr", "realsr"),
  "cutblur-denoise": restorationPreset("denoise"),
  "cutblur-jpeg": restorationPreset("jpeg"),
  "cutblur-esrgan": {
    title: "ESRGAN ×4 with MoA",
    group: "CutBlur paper",
    description: "L1 first, then the perceptual and GAN losses for twice ESRGAN's steps (Table 8).",
    dataset: "DIV2K, bicubic",
    recipe: {
      ...ganSchedule(3),
      model: "rrdb",
      protocol: "cutblur",
      loss: { pixel: 0.01, perceptual: 1, adversarial: 0.005, pixelOnlyShare: 1 / 3 },
      augment: moa(1),
    },
  },

  "eudc-quick": {
    title: "EU-DC, quick",
    group: "EU-DC paper",
    description: "All three stages on a small two-branch network, with pixel losses only.",
    recipe: { model: "eudc-s", scale: 4, steps: 2000 },
  },
  "eudc-paper": {
    title: "EU-DC, as in the paper",
    group: "EU-DC paper",
    description: "An L1 warm-up, then all three stages with the multi-path, perceptual and GAN losses.",
    dataset: "DIV2K, bicubic",
    recipe: {
      ...ganSchedule(3),
      model: "eudc",
      protocol: "eudc",
      loss: { pixel: 0.1, perceptual: 1, adversarial: 0.005, pixelOnlyShare: 0.5 },
      eudc: { baseShare: 2 / 3, softMaps: false },
    },
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof presets;
export const presetNames = Object.keys(presets) as PresetName[];

export function presetRecipe(name: string, ...changes: RecipeInput[]): Recipe {
  if (!Object.hasOwn(presets, name)) {
    throw new RecipeError(`There is no preset "${name}". Choose one of ${presetNames.join(", ")}.`);
  }
  return changeRecipe(presets[name as PresetName].recipe, ...changes);
}
