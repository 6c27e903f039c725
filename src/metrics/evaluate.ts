// Scores a model, or finished pictures, on a set of pairs.

import type { Pair } from "../datasets/dataset";
import { cropToMultiple } from "../image/geometry";
import type { Picture, Size } from "../image/picture";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { toDepthOf } from "../image/samples";
import type { ModelSpec } from "../models/spec";
import { describeRules, type Protocol } from "./protocol";
import { psnr } from "./psnr";
import { ssim } from "./ssim";
import { mean } from "./statistics";

export const metricNames = ["psnr", "ssim", "lpips", "niqe"] as const;
export type MetricName = (typeof metricNames)[number];
export type Scores = Partial<Record<MetricName, number>>;

/** What the network is given: the LR picture, the HR picture itself, or HR above and LR below. */
const inputKinds = ["lr", "hr", "half"] as const;
export type InputKind = (typeof inputKinds)[number];

/** `input` is an LR picture, or is already `size`. The result is `size`. */
export type Restorer = (input: Picture, size: Size) => Promise<Picture>;

export type Scorer = (picture: Picture, reference: Picture, protocol: Protocol) => number | Promise<number>;

/** The metrics that need an add-on. */
export type Scorers = Partial<Record<"lpips" | "niqe", Scorer>>;

export interface EvaluationOptions {
  protocol: Protocol;
  metrics: readonly MetricName[];
  input?: InputKind;
  /** The network behind `restore`. Half-HR input, and input at a scale that it never saw, are enlarged its way. */
  model?: Pick<ModelSpec, "scale" | "entry">;
  scorers?: Scorers;
  signal?: AbortSignal;
  onProgress?(done: number, name: string): void;
}

export interface Evaluation {
  protocol: string;
  mean: Scores;
  images: ({ name: string } & Scores)[];
}

const sameSize = (a: Size, b: Size) => a.width === b.width && a.height === b.height;

/** The baseline. It leaves an input that is already `size` as it is. */
export const bicubic: Restorer = async (input, size) =>
  sameSize(input, size) ? input : resizeBicubic(input, size);

/** For finished pictures: each pair's input is scored as it is. */
export const unchanged: Restorer = async (input) => input;

/**
 * Holds one pair at a time. A mean needs one rule for all its pictures, so a set is scored as grey only if all
 * of it is grey. Among colour pictures a grey one counts as RGB, as Set14's `bridge` does in every paper.
 */
export async function evaluatePairs(
  pairs: AsyncIterable<Pair> | Iterable<Pair>,
  restore: Restorer,
  options: EvaluationOptions,
): Promise<Evaluation> {
  const { protocol, metrics, signal } = options;
  const score = scoring(options);
  const asColour: Evaluation["images"] = [];
  const asGrey: Evaluation["images"] = [];
  const allGrey = () => asGrey.length === asColour.length;
  for await (const pair of pairs) {
    signal?.throwIfAborted();
    const { name, input, target } = prepare(pair, options);
    const output = await restore(input, { width: target.width, height: target.height });
    const scores = { name, ...(await score(metrics, name, output, { ...target, grey: false })) };
    if (target.grey && allGrey()) {
      const affected = metrics.filter((metric) => metric !== "lpips");
      asGrey.push({ ...scores, ...(await score(affected, name, output, target)) });
    }
    asColour.push(scores);
    options.onProgress?.(asColour.length, name);
  }
  if (asColour.length === 0) throw new Error("There are no pictures to score. Choose another set.");
  const images = allGrey() ? asGrey : asColour;
  const means = metrics.map((metric) => [metric, mean(images.map((image) => image[metric] as number))]);
  return { protocol: describeRules(protocol, allGrey()), mean: Object.fromEntries(means), images };
}

/** Refuses a metric without a scorer at once, before any picture is restored. */
function scoring({ protocol, metrics, scorers }: EvaluationOptions) {
  const all = { psnr, ssim, ...scorers } as Record<MetricName, Scorer>;
  const missing = metrics.find((metric) => !all[metric]);
  if (missing) throw new Error(`${missing.toUpperCase()} was asked for without its add-on. Load it first.`);
  return async (wanted: readonly MetricName[], name: string, picture: Picture, reference: Picture) => {
    const scores: Scores = {};
    try {
      for (const metric of wanted) scores[metric] = await all[metric](picture, reference, protocol);
    } catch (error) {
      if (error instanceof Error) error.message = `${name}: ${error.message}`;
      throw error;
    }
    return scores;
  };
}

/** A multiple of every scale. */
const COMMON_MULTIPLE = 12;

/** The pair as the network is to see it. */
function prepare(pair: Pair, { input: kind = "lr", model }: EvaluationOptions): Pair {
  const { name, input, target } = pair;
  if (kind === "hr") return { name, input: target, target };
  const scale = Math.round(target.width / input.width);
  const unseenScale = model !== undefined && scale > 1 && scale !== model.scale;
  if (kind === "lr" && !unseenScale) return pair;

  const enlarged =
    !model || model.entry === "bicubic" ? resizeBicubic(input, target) : enlargeNearest(input, scale);
  const given = kind === "half" ? withUpperHalf(enlarged, target) : enlarged;
  const multiple = unseenScale ? COMMON_MULTIPLE : 1;
  return { name, input: cropToMultiple(given, multiple), target: cropToMultiple(target, multiple) };
}

function withUpperHalf(enlarged: Picture, target: Picture): Picture {
  const rgb = toDepthOf(enlarged.rgb, target.rgb).slice();
  rgb.set(target.rgb.subarray(0, (target.height >> 1) * target.width * 3));
  return { width: target.width, height: target.height, rgb, grey: enlarged.grey && target.grey };
}
