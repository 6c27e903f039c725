// What differs between an experiment at the paper's size and at one for a laptop.
import { type PresetName, presets } from "./presets";
import type { RecipeInput } from "./schema";
import type { Study } from "./study";

type Setting = [name: string, recipe: RecipeInput];

export interface StudySize {
  nameSuffix: string;
  titleSuffix: string;
  departures: Record<"cutblur" | "eudc", string[]>;
  /** A paper's preset, or what stands for it. */
  recipe(preset: PresetName): RecipeInput;
  /** The paper's networks, or those that stand for the first of them. */
  networks(models: string[]): Setting[];
  /** Networks that ShakeDrop can shake, with their recipes. */
  residualNetworks: Setting[];
  /** EU-DC's blocks, divided between its branches in three ways. */
  splits: Setting[];
  metrics(paper: Study["metrics"]): Study["metrics"];
}

const splitsOf = (blocks: number): Setting[] =>
  [0.25, 0.5, 0.75].map((share) => {
    const [easyBlocks, hardBlocks] = [share * blocks, (1 - share) * blocks];
    return [`${easyBlocks} & ${hardBlocks}`, { modelSettings: { easyBlocks, hardBlocks } }];
  });

const paperSize: StudySize = {
  nameSuffix: "",
  titleSuffix: "",
  departures: { cutblur: [], eudc: [] },
  recipe: (preset) => presets[preset].recipe,
  networks: (models) => models.map((model) => [model.toUpperCase(), { model }]),
  residualNetworks: [
    ["EDSR", presets["cutblur-edsr"].recipe],
    ["RCAN", presets["cutblur-rcan"].recipe],
  ],
  splits: splitsOf(20),
  metrics: (paper) => paper,
};

const SMALL_STEPS = 800;
const SMALL_EUDC_STEPS = 500;
const smallTraining = (steps: number) =>
  `${steps} steps a stage of 16 patches of 24×24, with Muon and a decaying rate.`;
const smallScoring = "PSNR and SSIM only, on Y.";

function smallRecipe(preset: PresetName): RecipeInput {
  if (preset === "eudc-paper")
    return {
      ...presets["eudc-quick"].recipe,
      steps: 2 * SMALL_EUDC_STEPS,
      eudc: { baseShare: 0.5, softMaps: false },
    };
  const { task, scale, augment, pretrainShare, loss }: RecipeInput = presets[preset].recipe;
  return {
    task,
    scale,
    pretrainShare,
    steps: pretrainShare || loss ? 2 * SMALL_STEPS : SMALL_STEPS,
    loss: loss && { ...loss, backbone: "squeeze", pixelOnlyShare: 0.5 },
    augment: { ...augment, probability: 0.5 },
  };
}

const smallSize: StudySize = {
  nameSuffix: "-small",
  titleSuffix: " (small)",
  departures: {
    cutblur: [
      "Compact S and M stand for the paper's networks; a 4-block EDSR where residual blocks are needed.",
      smallTraining(SMALL_STEPS),
      "Augmentations begin after a fifth of the run, and act on half of the batches.",
      "SqueezeNet stands for VGG19 in the perceptual loss.",
      smallScoring,
    ],
    eudc: ["eudc-s stands for eudc.", smallTraining(SMALL_EUDC_STEPS), "Pixel losses only.", smallScoring],
  },
  recipe: smallRecipe,
  networks: () => [
    ["Compact S", { model: "compact-s" }],
    ["Compact M", { model: "compact-m" }],
  ],
  residualNetworks: [
    [
      "Small EDSR",
      { ...smallRecipe("cutblur-edsr"), model: "edsr-baseline", modelSettings: { channels: 16, blocks: 4 } },
    ],
  ],
  splits: splitsOf(12),
  metrics: () => ["psnr", "ssim"],
};

export const studySizes = [paperSize, smallSize];
