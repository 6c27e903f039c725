import { onlyAugments, titleOf } from "./augment-choice";
import { moaNames } from "./augment-schema";
import { mergeChanges, RecipeError } from "./parse";
import type { PresetName } from "./presets";
import type { RecipeInput } from "./schema";
import { parseStudy, type Study, type StudyInput } from "./study";
import { type StudySize, studySizes } from "./study-sizes";

export interface StudyPreset {
  title: string;
  /** The training and validation pictures that the paper used. */
  data: string;
  /** How it differs from the paper. Empty at the paper's size. */
  departures: string[];
  study: StudyInput;
}

type Arm = StudyInput["arms"][number];
type Setting = [name: string, recipe: RecipeInput];

interface Experiment {
  title: string;
  data: string;
  design(size: StudySize): StudyInput;
}

const only = (...names: string[]): RecipeInput => ({ augment: onlyAugments(names) });
const arm = (name: string, ...names: string[]): Arm => ({ name, changes: only(...names) });
const plain = arm("No augmentation");

const withAndWithoutMoa = (settings: Setting[]): Arm[] =>
  settings.flatMap(([name, recipe]) => [
    { name, changes: mergeChanges(recipe, only()), versus: name },
    { name: `${name} + MoA`, changes: recipe, versus: name },
  ]);

/** Each network with the recipe that `presetOf` names for it. */
const eachNetwork = (size: StudySize, models: string[], presetOf: (model: string) => string): Setting[] =>
  size
    .networks(models)
    .map(([name, network], index) => [
      name,
      { ...size.recipe(presetOf(models[index]) as PresetName), ...network },
    ]);

const eachOf = <Value>(settings: Setting[], values: Value[], vary: (value: Value) => Setting): Setting[] =>
  settings.flatMap(([name, recipe]) =>
    values
      .map(vary)
      .map(([detail, changes]): Setting => [`${name}, ${detail}`, mergeChanges(recipe, changes)]),
  );

const eachMethod = (preset: PresetName) => (size: StudySize) => ({
  base: size.recipe(preset),
  arms: [plain, ...moaNames.map((name) => arm(titleOf(name), name)), arm("MoA", "moa")],
});

const inputTests: StudyInput["tests"] = [
  { name: "LR input" },
  { name: "HR input", input: "hr" },
  { name: "Half-HR input", input: "half" },
  { name: "×2 input", scale: 2 },
  { name: "×3 input", scale: 3 },
];

const harderInputs = (preset: PresetName) => (size: StudySize) => ({
  base: size.recipe(preset),
  arms: [
    plain,
    arm("CutBlur", "cutblur"),
    arm("MoA without CutBlur", ...moaNames.filter((name) => name !== "cutblur")),
    arm("MoA", "moa"),
    arm("HR input", "hrInput"),
  ],
  tests: inputTests,
});

const eachLevel = (preset: PresetName, key: "sigma" | "quality", levels: number[]) => (size: StudySize) => {
  const nameOf = (level: number) => `${key === "sigma" ? "σ" : "quality"} ${level}`;
  const networks = eachNetwork(size, ["edsr", "rdn"], () => preset);
  return {
    arms: withAndWithoutMoa(eachOf(networks, levels, (level) => [nameOf(level), { [key]: level }])),
    tests: levels.map((level) => ({ name: nameOf(level), [key]: level })),
    metrics: size.metrics(["psnr", "ssim", "lpips"]),
  };
};

const eudcStudy = (size: StudySize, arms: Arm[]): StudyInput => ({
  base: size.recipe("eudc-paper"),
  arms,
  metrics: size.metrics(["psnr", "ssim", "niqe", "lpips"]),
});

/** Stage 1 alone, exactly as long as it is within the whole pipeline. */
function stageOne(size: StudySize): RecipeInput {
  const { steps = 0, eudc } = size.recipe("eudc-paper");
  return { steps: Math.round(steps * (eudc?.baseShare ?? 0)), eudc: { baseShare: 1 } };
}

const DIV2K = "DIV2K; validate on 0801 to 0810";
const BENCHMARKS = "DIV2K; validate on Set14, Urban100 or Manga109";
const REALSR = "RealSR version 1, with its own test pictures";
const SET14 = "DIV2K; validate on Set14";

const experiments: Record<string, Experiment> = {
  "cutblur-alone": {
    title: "CutBlur against no augmentation, on every kind of input",
    data: DIV2K,
    design: (size) => ({
      base: size.recipe("cutblur-edsr"),
      arms: [plain, arm("CutBlur", "cutblur")],
      tests: inputTests,
    }),
  },
  "cutblur-methods": {
    title: "CutBlur, Table 1: each method",
    data: DIV2K,
    design: eachMethod("cutblur-edsr"),
  },
  "cutblur-methods-realsr": {
    title: "CutBlur, Table 1: each method on RealSR",
    data: REALSR,
    design: eachMethod("cutblur-edsr-realsr"),
  },
  "cutblur-data-size": {
    title: "CutBlur, Table 2 and Figure 4: network size and data size",
    data: DIV2K,
    design: (size) => {
      const networks = eachNetwork(size, ["srcnn", "carn", "rcan", "edsr"], (model) => `cutblur-${model}`);
      const ofData = (percent: number): Setting => [`${percent}%`, { dataFraction: percent / 100 }];
      return { arms: withAndWithoutMoa(eachOf(networks, [100, 50, 25, 15, 10], ofData)) };
    },
  },
  "cutblur-benchmarks": {
    title: "CutBlur, Table 3: benchmarks, pretrained at ×2",
    data: BENCHMARKS,
    design: (size) => ({
      arms: withAndWithoutMoa(
        eachNetwork(size, ["carn", "rcan", "edsr"], (model) => `cutblur-${model}-pretrained`),
      ),
    }),
  },
  "cutblur-realsr": {
    title: "CutBlur, Table 3: RealSR",
    data: REALSR,
    design: (size) => ({
      arms: withAndWithoutMoa(
        eachNetwork(size, ["carn", "rcan", "edsr"], (model) => `cutblur-${model}-realsr`),
      ),
    }),
  },
  "cutblur-denoise": {
    title: "CutBlur, Tables 4 and 12: unseen noise levels",
    data: "DIV2K; validate on Kodak24",
    design: eachLevel("cutblur-denoise", "sigma", [30, 50, 70]),
  },
  "cutblur-jpeg": {
    title: "CutBlur, Tables 5 and 13: unseen JPEG qualities",
    data: "DIV2K; validate on LIVE1",
    design: eachLevel("cutblur-jpeg", "quality", [30, 20, 10]),
  },
  "cutblur-frame": {
    title: "CutBlur, Table 7: the unmodified network and the enlarged input",
    data: BENCHMARKS,
    design: (size) => ({
      overrides: only(),
      arms: eachNetwork(size, ["rcan", "edsr"], (model) => `cutblur-${model}-pretrained`).flatMap(
        ([name, recipe]) =>
          (["lr", "nearest", "bicubic"] as const).map((entry) => ({
            name: entry === "lr" ? name : `${name}, ${entry} input`,
            changes: { ...recipe, entry },
            versus: name,
          })),
      ),
    }),
  },
  "cutblur-gan": {
    title: "CutBlur, Table 8: ESRGAN",
    data: BENCHMARKS,
    design: (size) => ({
      arms: withAndWithoutMoa([["ESRGAN", size.recipe("cutblur-esrgan")]]),
      metrics: size.metrics(["psnr", "ssim", "lpips"]),
    }),
  },
  "cutblur-inputs": {
    title: "CutBlur, Tables 9 to 11: HR, half-HR and unseen-scale input",
    data: DIV2K,
    design: harderInputs("cutblur-edsr"),
  },
  "cutblur-inputs-realsr": {
    title: "CutBlur, Tables 9 to 11 on RealSR",
    data: REALSR,
    design: harderInputs("cutblur-edsr-realsr"),
  },
  "cutblur-features": {
    title: "CutBlur, Figure 8: Manifold Mixup and ShakeDrop",
    data: DIV2K,
    design: (size) => ({
      arms: size.residualNetworks.flatMap(([name, recipe]) =>
        ([undefined, "manifoldMixup", "shakeDrop"] as const).map((control) => ({
          name: control ? `${name} + ${titleOf(control)}` : name,
          changes: mergeChanges(recipe, only(control ?? "none")),
          versus: name,
        })),
      ),
    }),
  },
  "cutblur-cutout": {
    title: "CutBlur, Figure 9: two kinds of Cutout",
    data: DIV2K,
    design: (size) => ({
      base: size.recipe("cutblur-edsr"),
      arms: [plain, arm("Cutout, 0.1% of pixels", "cutout"), arm("Cutout, a 25% box", "cutoutBox")],
    }),
  },

  "eudc-split": {
    title: "EU-DC, Table 1: the split of blocks",
    data: SET14,
    design: (size) => ({
      ...eudcStudy(
        size,
        size.splits.flatMap(([name, split]) => [
          { name: `IG-DC, ${name}`, changes: { ...split, ...stageOne(size) }, versus: `IG-DC, ${name}` },
          { name: `EU-DC, ${name}`, changes: split, versus: `IG-DC, ${name}` },
        ]),
      ),
      overrides: { loss: { hard: 1 } },
    }),
  },
  "eudc-weights": {
    title: "EU-DC, Table 2: the weight of the hard branch",
    data: SET14,
    design: (size) =>
      eudcStudy(
        size,
        [1, 2, 4, 6, 8].map((hard) => ({ name: `β₂ = ${hard}`, changes: { loss: { hard } } })),
      ),
  },
  "eudc-control": {
    title: "EU-DC against IG-DC, Harris maps and soft maps",
    data: SET14,
    design: (size) =>
      eudcStudy(size, [
        { name: "IG-DC", changes: stageOne(size) },
        { name: "Stage 3 on Harris maps", changes: { eudc: { maps: "harris" } } },
        { name: "EU-DC", versus: "Stage 3 on Harris maps" },
        { name: "EU-DC on soft maps", changes: { eudc: { softMaps: true } }, versus: "EU-DC" },
      ]),
  },
};

/** Every experiment at the paper's size, and as NAME-small at a size for a laptop. */
export const studyPresets: Record<string, StudyPreset> = Object.fromEntries(
  Object.entries(experiments).flatMap(([name, { title, data, design }]) =>
    studySizes.map((size) => {
      const sized = `${title}${size.titleSuffix}`;
      const departures = size.departures[name.startsWith("eudc") ? "eudc" : "cutblur"];
      return [
        `${name}${size.nameSuffix}`,
        { title: sized, data, departures, study: { ...design(size), title: sized } },
      ];
    }),
  ),
);

export function presetStudy(name: string): Study {
  if (Object.hasOwn(studyPresets, name)) return parseStudy(studyPresets[name].study);
  const names = Object.keys(experiments).join(", ");
  throw new RecipeError(
    `There is no study "${name}". Choose one of ${names}; add -small for the small size.`,
  );
}
