// What `eval` and `score` share: the metrics' add-ons, and the table of pictures.
import type { Evaluation, MetricName, Scores } from "../metrics/evaluate";
import { loadScorers } from "../metrics/scorers";
import { formatScore } from "../training/tables";
import { addOnFolder } from "./add-on-folder";
import type { Device } from "./device";
import type { MetricFlags } from "./flags";
import { columns, counted } from "./text";

export const scorersFor = (flags: MetricFlags, device: Device) =>
  loadScorers(flags, addOnFolder(flags.assets), () => device.engine());

const scoreCells = (metrics: MetricName[], scores: Scores): string[] =>
  metrics.map((metric) => formatScore(metric, scores[metric] as number));

export const evaluationLines = ({ images, mean, protocol }: Evaluation, metrics: MetricName[]): string[] =>
  columns([
    ["Picture", ...metrics.map((metric) => metric.toUpperCase())],
    ...images.map((image) => [image.name, ...scoreCells(metrics, image)]),
    [`Mean of ${counted(images.length, "picture")}`, ...scoreCells(metrics, mean), protocol],
  ]);
