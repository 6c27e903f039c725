// EDSR, RCAN and CutBlur's CARN share a head and a tail, and their checkpoints name those alike.
import { count, type Recognised } from "./architecture";
import { addMean, MEAN_COLOUR, subtractMean, upsampler } from "./blocks";
import type { Frame } from "./frame";
import { filterOf, type Renaming, rename, without } from "./keys";
import { add, conv, dropout, type Node } from "./layers";
import type { Weights } from "./parameters";

export const range = count("Range of values inside the network", 1, 255);

export function headAndTail(
  { lr, scale }: Frame,
  { channels, range }: { channels: number; range: number },
  body: (head: Node) => Node,
): Node {
  const head = conv("head.0", subtractMean(lr, range), channels);
  const features = upsampler("tail.0", add(head, body(head)), scale);
  return addMean(conv("tail.1", dropout(features), 3), range);
}

const otherNames: Renaming[] = [
  // CutBlur's desubpixel layer takes index 0.
  [/^head\.1\./, "head.0."],
  // BasicSR.
  [/^conv_first\./, "head.0."],
  [/^upsample\./, "tail.0."],
  [/^conv_last\./, "tail.1."],
];

/** What the head, the tail and the mean shift reveal, with `settings` for what the body does. */
export function recogniseHeadAndTail<Key extends string>(
  file: Weights,
  settings: Partial<Record<Key, number>>,
): Recognised<Key | "channels" | "range"> {
  const renamed = rename(without(file, /^(sub|add)_mean\./), otherNames);
  // At ×1 some networks have no upsampler, and their last layer moves up.
  const weights = renamed.has("tail.1.weight") ? renamed : rename(renamed, [[/^tail\.0\./, "tail.1."]]);
  const head = filterOf(weights, "head.0");
  return {
    settings: { ...settings, channels: head.outputs, range: rangeOf(file, "add_mean") },
    scales: [scaleOfUpsampler(weights, "tail.0")],
    entry: head.inputs > 3 ? "nearest" : "lr",
    weightsAt: () => weights,
  };
}

/** Each of an upsampler's convolutions widens the features by the square of its factor. */
export function scaleOfUpsampler(weights: Weights, prefix: string): number {
  const filters = [0, 2, 4].map((index) => filterOf(weights, `${prefix}.${index}`));
  const widening = filters.filter(({ outputs, inputs }) => outputs > inputs);
  return widening.reduce((scale, { outputs, inputs }) => scale * Math.sqrt(outputs / inputs), 1);
}

/** A stored mean shift adds the mean colour times the range. BasicSR stores none, and works on 0..255. */
export function rangeOf(weights: Weights, layer: string): number {
  const shift = weights.get(`${layer}.bias`)?.values;
  if (!shift) return 255;
  const found = Math.round(shift[0] / MEAN_COLOUR[0]);
  if (MEAN_COLOUR.every((mean, colour) => Math.abs(shift[colour] / found - mean) < 1e-4)) return found;
  throw new Error(`Its layer "${layer}" shifts by a mean colour other than DIV2K's, which is not supported.`);
}
