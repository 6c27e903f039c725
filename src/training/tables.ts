// Curves and study results as CSV and Markdown.
import Papa from "papaparse";
import type { MetricName } from "../metrics/evaluate";
import type { Curves } from "./checkpoint";
import type { Outcome, StudyReport } from "./study-report";

type Cell = string | number | null | undefined;

/** Text that a spreadsheet would run as a formula is escaped; numbers stay numbers. */
export const toCsv = (header: string[], rows: Cell[][]): string =>
  `${Papa.unparse([header, ...rows.map((row) => row.map(finiteOrText))], { escapeFormulae: true, newline: "\n" })}\n`;

const finiteOrText = (cell: Cell) => (cell === Number.POSITIVE_INFINITY ? "inf" : cell);

export function toMarkdown(header: string[], rows: string[][]): string {
  const asText = (cell: string) => cell.replaceAll(/\s+/g, " ").replaceAll(/[\\|<>`*_[\]]/g, "\\$&");
  const lines = [header.map(asText), header.map(() => "---"), ...rows.map((row) => row.map(asText))];
  return lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

/** A row for each step that has a loss or a validation. */
export function curvesCsv({ loss, validation }: Curves): string {
  const losses = new Map(loss.map(({ step, value }) => [step, value]));
  const scores = new Map(validation.map((point) => [point.step, point]));
  const steps = [...new Set([...losses.keys(), ...scores.keys()])].sort((a, b) => a - b);
  const rows = steps.map((step) => [step, losses.get(step), scores.get(step)?.psnr, scores.get(step)?.ssim]);
  return toCsv(["step", "loss", "psnr", "ssim"], rows);
}

export function studyCsv({ rows }: StudyReport): string {
  const header = ["test", "protocol", "metric", "arm", "versus", "seeds", "weights"];
  const cells = rows.flatMap((row) =>
    (["last", "best"] as const).map((which) => {
      const { test, protocol, metric, arm, versus, seeds } = row;
      const { mean, difference, verdict } = row[which];
      const { delta, low, high } = difference ?? {};
      return [test, protocol, metric, arm, versus, seeds, which, mean, delta, low, high, verdict];
    }),
  );
  return toCsv([...header, "mean", "delta", "low", "high", "verdict"], cells);
}

/** The header, then the rows. */
export function studyTable({ rows }: StudyReport): string[][] {
  const header = [
    "Test",
    "Metric",
    "Arm",
    "Seeds",
    "Last",
    "Difference (95%)",
    "Verdict",
    "Best",
    "Difference (95%)",
  ];
  const cells = rows.map(({ test, protocol, metric, arm, versus, seeds, last, best }) => [
    `${test} (${protocol})`,
    metric.toUpperCase(),
    arm,
    String(seeds),
    formatScore(metric, last.mean),
    formatDifference(metric, last),
    last.verdict === "better" || last.verdict === "worse" ? `${last.verdict} than ${versus}` : last.verdict,
    formatScore(metric, best.mean),
    formatDifference(metric, best),
  ]);
  return [header, ...cells];
}

export function studyMarkdown(report: StudyReport): string {
  const [header, ...rows] = studyTable(report);
  return toMarkdown(header, rows);
}

export const formatScore = (metric: MetricName, value: number): string =>
  value.toFixed(metric === "psnr" || metric === "niqe" ? 3 : 4).replace("Infinity", "inf");

function formatDifference(metric: MetricName, { difference }: Outcome): string {
  if (!difference) return "";
  const signed = (value: number) => `${value < 0 ? "" : "+"}${formatScore(metric, value)}`;
  const { delta, low, high } = difference;
  return low === null || high === null
    ? signed(delta)
    : `${signed(delta)} (${signed(low)} to ${signed(high)})`;
}
