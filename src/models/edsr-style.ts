// EDSR, RCAN and CutBlur's CARN share a head and a tail, and their checkpoints name those alike.
import type { Recognised } from "./architecture";
import { upsampler } from "./blocks";
import type { Frame } from "./frame";
import { entryOf, filterOf, type Renaming, rename, without } from "./keys";
import { add, conv, dropout, type Node } from "./layers";
import { addMean, rangeOf, subtractMean } from "./mean-shift";
import type { Weights } from "./parameters";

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
export function recogniseHeadAndTail(file: Weights, settings: Record<string, number>): Recognised {
  const renamed = rename(without(file, /^(sub|add)_mean\./), otherNames);
  // At ×1 some networks have no upsampler, and their last layer moves up.
  const weights = renamed.has("tail.1.weight") ? renamed : rename(renamed, [[/^tail\.0\./, "tail.1."]]);
  // BasicSR shifts the mean too, but does not store it.
  const range = file.has("conv_first.weight") ? 255 : rangeOf(file, "add_mean");
  return {
    settings: { ...settings, channels: filterOf(weights, "head.0").outputs, range },
    scales: [scaleOfUpsampler(weights)],
    entry: entryOf(weights, "head.0"),
    weightsAt: () => weights,
  };
}

/** Each of an upsampler's convolutions widens the features by the square of its factor. */
function scaleOfUpsampler(weights: Weights): number {
  const filters = [0, 2, 4].map((index) => filterOf(weights, `tail.0.${index}`));
  const widening = filters.filter(({ outputs, inputs }) => outputs > inputs);
  return widening.reduce((scale, { outputs, inputs }) => scale * Math.sqrt(outputs / inputs), 1);
}
