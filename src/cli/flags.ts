// The flags that several commands share, and what commander makes of them.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { BackendChoice } from "../compute/engine";
import type { LpipsNet } from "../metrics/backbones";
import type { MetricName } from "../metrics/evaluate";
import type { ProtocolName, Recipe, Task } from "../recipe/schema";

export function number(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

export const whole =
  (min: number, max = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = number(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} up` : `${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number from ${range}.`);
  };

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export type Assignment = [key: string, value: string];

function assignments(text: string, earlier: Assignment[] = []): Assignment[] {
  const parts = /^([^=]+)=(.*)$/.exec(text);
  if (!parts) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  return [...earlier, [parts[1], parts[2]]];
}

export const choice = (flags: string, description: string, choices: string[], preset?: string): Option =>
  new Option(flags, description).choices(choices).default(preset);

export const layoutFlag = (): Option =>
  new Option("--layout <name>", "the answer, if the files can be paired in several ways");
const assetsFlag = () => new Option("--assets <dir>", "where add-ons are: LPIPS, VGG and NIQE files");
export const assumeFlag = (): Option =>
  new Option("--assume <key=value>", "a setting that another tool's weights do not reveal").argParser(
    assignments,
  );

export interface BackendFlags {
  backend: BackendChoice;
}

export const backendFlag = (): Option =>
  choice("--backend <name>", "where to compute", ["auto", "webgpu", "wasm"], "auto");

export interface WeightsFlags {
  weights: string;
  assume?: Assignment[];
}

export const withWeights = (command: Command): Command =>
  command.requiredOption("--weights <file>", "a model: safetensors or PyTorch").addOption(assumeFlag());

export interface InitFlags {
  init?: string;
  assume?: Assignment[];
}

export const withInit = (command: Command): Command =>
  command
    .addOption(new Option("--init <weights>", "fine-tune this model").conflicts("model"))
    .addOption(assumeFlag());

export interface DataFlags {
  data?: string[];
  /** False with `--no-val`. */
  val?: string[] | false;
  layout?: string;
  valLayout?: string;
  assets?: string;
}

export const withData = (command: Command): Command =>
  command
    .optionsGroup("Data:")
    .option("--data <path>", "a folder or zip to train on; repeat it for several parts", repeated)
    .option(
      "--val <path>",
      "a folder or zip to validate on (default: the data's own split)",
      (text, earlier?: string[] | false) => repeated(text, earlier || []),
    )
    .option("--no-val", "do not validate, and hold no pictures out")
    .addOption(layoutFlag())
    .option("--val-layout <name>", "the answer for --val, where it is not that of --layout")
    .addOption(assetsFlag());

export type DegradationFlags = Partial<Pick<Recipe, "task" | "scale" | "sigma" | "quality">>;

const tasks: Task[] = ["sr", "denoise", "jpeg", "restore"];

export const withDegradation = (command: Command): Command =>
  command
    .addOption(choice("--task <name>", "what is undone; restore is any same-size pairs", tasks))
    .option("--scale <n>", "2, 3 or 4", number)
    .option("--sigma <n>", "denoise: the noise, in grey levels", number)
    .option("--quality <n>", "jpeg: the quality, 1 to 100", number);

export interface RecipeFlags extends DegradationFlags {
  preset?: string;
  recipe?: string;
  model?: string;
  steps?: number;
  hours?: number;
  batch?: number;
  patch?: number;
  augment?: string;
  augmentProbability?: number;
  optimizer?: Recipe["optimizer"]["kind"];
  seed?: number;
  set?: Assignment[];
}

export const withRecipe = (command: Command, listed: "presets" | "studies"): Command =>
  withDegradation(
    command
      .optionsGroup("Recipe (flags override the preset or file):")
      .addOption(new Option("--preset <name>", `see "list ${listed}"`).conflicts("recipe"))
      .option("--recipe <file>", "the same, from a JSON file")
      .option("--model <name>", 'see "list networks"'),
  )
    .option("--steps <n>", "the updates, over all stages", number)
    .option("--batch <n>", "the patches in each update", number)
    .option("--patch <n>", "a patch's side, in LR pixels", number)
    .option("--augment <names>", "none, moa, or a list such as cutblur,blend")
    .option("--augment-probability <p>", "the share of batches that are augmented", number)
    .addOption(choice("--optimizer <name>", "the optimiser", ["muon", "adam"]))
    .option("--seed <n>", "fixes the first weights, the patches and the augmentations", number)
    .option(
      "--set <key=value>",
      'any setting, such as optimizer.ema=0.999; see "list settings"',
      assignments,
    );

export interface MetricFlags extends BackendFlags {
  metrics: MetricName[];
  lpipsNet: LpipsNet;
  protocol: ProtocolName;
  border?: number;
  assets?: string;
}

const metrics: MetricName[] = ["psnr", "ssim", "lpips", "niqe"];

function metricList(text: string): MetricName[] {
  const typed = text.split(",").map((name) => name.trim().toLowerCase() as MetricName);
  if (typed.every((name) => metrics.includes(name))) return [...new Set(typed)];
  throw new InvalidArgumentError(`Choose from ${metrics.join(", ")}, with commas between.`);
}

export const lpipsNetFlag = (): Option =>
  choice("--lpips-net <name>", "LPIPS's backbone", ["alex", "vgg", "squeeze"], "alex");

export const withMetrics = (command: Command): Command =>
  command
    .optionsGroup("Scoring:")
    .addOption(
      new Option("--metrics <names>", `any of ${metrics.join(",")}`)
        .argParser(metricList)
        .default(["psnr", "ssim"], "psnr,ssim"),
    )
    .addOption(lpipsNetFlag())
    .addOption(
      choice("--protocol <name>", "channels, rounding and border", ["usual", "cutblur", "eudc"], "usual"),
    )
    .option("--border <pixels>", "how much to leave out on each side", whole(0))
    .addOption(assetsFlag());
