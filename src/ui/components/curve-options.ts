import UPlot from "uplot";
import { formatCompact, formatCount } from "../format";

export interface Curve {
  label: string;
  /** A design token, such as `--series-1`, or `--line-strong` for a curve in the background. */
  colour: string;
  /** In order of step. With `low` and `high`, the spread is drawn as a band. */
  points: { step: number; value: number; low?: number; high?: number }[];
}

export interface ChartSpec {
  /** Of the value axis, with its unit: "PSNR (dB)". */
  label: string;
  /** Decimals in the legend. */
  digits: number;
  /** Later ones are drawn on top. */
  curves: Curve[];
  /** The step axis reaches at least this far. */
  steps?: number;
  baseline?: { label: string; value: number };
  marks?: { step: number; label: string }[];
  logarithmic?: boolean;
}

export const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);
const hasBand = ({ points }: Curve) => points[0]?.low !== undefined;
const fieldsOf = (curve: Curve) =>
  hasBand(curve) ? (["value", "low", "high"] as const) : (["value"] as const);

/** The columns: steps, then each curve (and its band's two edges), then the baseline. */
export function chartData({ curves, baseline, steps = 0 }: ChartSpec): UPlot.AlignedData {
  const finite = (value?: number) => (Number.isFinite(value) ? value : null);
  const tables = curves.map(
    (curve): UPlot.AlignedData => [
      curve.points.map(({ step }) => step),
      ...fieldsOf(curve).map((field) => curve.points.map((point) => finite(point[field]))),
    ],
  );
  const [allSteps, ...columns] = UPlot.join([[[0, Math.max(1, steps)]], ...tables]);
  const level = baseline ? [Array.from(allSteps, () => finite(baseline.value))] : [];
  return [allSteps, ...columns, ...level];
}

/** `current` gives the spec at the time of drawing, as the marks move while a run trains. */
export function chartOptions(current: () => ChartSpec): Omit<UPlot.Options, "width" | "height"> {
  const { label, digits, curves, baseline, logarithmic } = current();
  const font = `11px ${token("--font")}`;
  // Away from the cursor, or between a curve's points, the legend shows the latest value before it.
  const value: UPlot.Series.Value = (plot, _, column, index) =>
    [...plot.data[column]]
      .slice(0, (index ?? plot.data[0].length) + 1)
      .findLast((entry) => typeof entry === "number")
      ?.toFixed(digits) ?? "–";

  const series: UPlot.Series[] = [
    { label: "Step", value: (_, step) => (step === null ? "–" : formatCount(step)) },
  ];
  const bands: UPlot.Band[] = [];
  for (const curve of curves) {
    const stroke = token(curve.colour);
    const show = (plot: UPlot, column: number) => [...plot.data[column]].filter(Number.isFinite).length < 3;
    series.push({
      label: curve.label,
      stroke,
      width: 2,
      spanGaps: true,
      value,
      points: { show, fill: stroke },
    });
    if (!hasBand(curve)) continue;
    const edge = {
      class: "curve-chart-edge",
      stroke: "transparent",
      spanGaps: true,
      points: { show: false },
    };
    series.push({ ...edge }, { ...edge });
    bands.push({ series: [series.length - 1, series.length - 2], fill: `${stroke}2e` });
  }
  if (baseline) {
    series.push({
      label: baseline.label,
      stroke: token("--muted"),
      dash: [5, 5],
      value,
      points: { show: false },
    });
  }

  const axis = {
    stroke: token("--muted"),
    font,
    labelFont: font,
    labelSize: 16,
    grid: { stroke: token("--line"), width: 1 },
    ticks: { show: false },
  };
  const stepLabels = (_: UPlot, steps: number[]) =>
    steps.map((step) => (Number.isInteger(step) ? (step < 10_000 ? formatCount : formatCompact)(step) : ""));
  return {
    series,
    bands,
    scales: { x: { time: false }, y: { distr: logarithmic ? 3 : 1 } },
    axes: [
      { ...axis, label: "Step", size: 22, space: 80, values: stepLabels },
      { ...axis, label, size: 46 },
    ],
    cursor: { y: false, drag: { x: false } },
    hooks: { draw: [(plot) => drawMarks(plot, current().marks ?? [])] },
  };
}

function drawMarks(plot: UPlot, marks: NonNullable<ChartSpec["marks"]>): void {
  const { ctx, bbox } = plot;
  const pixel = UPlot.pxRatio;
  const rows = 3;
  ctx.save();
  ctx.font = `${11 * pixel}px ${token("--font")}`;
  ctx.textBaseline = "bottom";
  ctx.fillStyle = token("--muted");
  for (const [index, { step, label }] of marks.entries()) {
    const x = Math.round(plot.valToPos(step, "x", true));
    const fits = x + ctx.measureText(label).width + 8 * pixel < bbox.left + bbox.width;
    ctx.globalAlpha = 0.5;
    ctx.fillRect(x, bbox.top, pixel, bbox.height);
    ctx.globalAlpha = 1;
    ctx.textAlign = fits ? "left" : "right";
    // Neighbouring labels take turns in height, so that they do not overprint.
    const y = bbox.top + 0.8 * bbox.height - 14 * (index % rows) * pixel;
    ctx.fillText(label, x + (fits ? 5 : -4) * pixel, y);
  }
  ctx.restore();
}
