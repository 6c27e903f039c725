// What `eval` and `score` share: the metrics' add-ons, and the table of pictures.
import type { Evaluation, MetricName, Scorers, Scores } from "../metrics/evaluate";
import { loadScorers } from "../metrics/scorers";
import { formatScore } from "../training/tables";
import { addOnFolder } from "./add-on-folder";
import type { Device } from "./device";
import type { MetricFlags } from "./flags";
import { columns, counted } from "./text";

/** Calls `score` again, with new scorers, if the device is lost. */
export const withScorers = <Result>(
  flags: MetricFlags,
  device: Device,
  score: (scorers: Scorers, onScored: () => void) => Promise<Result>,
): Promise<Result> =>
  device.surviving(async (onScored) =>
    score(await loadScorers(flags, addOnFolder(flags.assets), () => device.engine()), onScored),
  );

const scoreCells = (metrics: MetricName[], scores: Scores): string[] =>
  metrics.map((metric) => formatScore(metric, scores[metric] as number));

export const evaluationLines = ({ images, mean, protocol }: Evaluation, metrics: MetricName[]): string[] =>
  columns([
    ["Picture", ...metrics.map((metric) => metric.toUpperCase())],
    ...images.map((image) => [image.name, ...scoreCells(metrics, image)]),
    [`Mean of ${counted(images.length, "picture")}`, ...scoreCells(metrics, mean), protocol],
  ]);
