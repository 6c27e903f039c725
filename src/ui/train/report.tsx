// A run as one HTML file that needs nothing else. React escapes the names in it.

import { renderToStaticMarkup } from "react-dom/server";
import UPlot from "uplot";
import { paint } from "../../image/colour-maps";
import type { Plane } from "../../image/picture";
import { describeAugment } from "../../recipe/augment-choice";
import { baselineOf } from "../../recipe/titles";
import { latestAugment, scoreOf } from "../../state/run-status";
import type { ListedRun } from "../../state/runs";
import type { RunSummary } from "../../training/checkpoint";
import type { LivePreview } from "../../training/live-preview";
import type { RunPictures } from "../../worker/training-api";
import { type ChartSpec, chartData, chartOptions, token } from "../components/curve-options";
import type { HeatScale } from "../components/heat-map";
import { imageDataOf } from "../components/image-data";
import { countOf, formatCount, formatDate, formatDecibels, formatDuration, formatSigned } from "../format";
import { type CommandSettings, cliCommand } from "./cli-command";
import { chartOf, type Measure, measures, RESIDUAL_SCALE } from "./run-figures";

interface Figure {
  caption: string;
  url: string;
}

export async function reportOf(
  { name, created, run }: ListedRun,
  { preview }: RunPictures,
  command: CommandSettings,
): Promise<string> {
  const shown = (run.curves.live ? Object.keys(measures) : ["loss"]) as Measure[];
  const curves = await Promise.all(shown.map((measure) => curveFigure(chartOf(run, [], measure))));
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <title>{name}</title>
        <style>{styleSheet()}</style>
      </head>
      <body>
        <h1>{name}</h1>
        <p>
          Started on {formatDate(created)}. {countOf(run.step, "step")} on {run.dataset}, in{" "}
          {formatDuration(run.seconds)}. {describeAugment(latestAugment(run.recipe))}.
        </p>
        <Scores run={run} />
        <Figures title="Curves" figures={curves} />
        {preview && (
          <Figures title={`A crop of ${preview.name}`} figures={pictureFigures(preview, run)} pixels />
        )}
        <h2>Recipe</h2>
        <pre>{cliCommand(command)}</pre>
        <pre>{JSON.stringify(run.recipe, undefined, 2)}</pre>
      </body>
    </html>
  );
  return `<!doctype html>${renderToStaticMarkup(page)}`;
}

function Scores({ run }: { run: RunSummary }) {
  const { final, best, curves } = run;
  const [last, baseline] = [scoreOf(run), (final ?? curves.live)?.baseline];
  if (!last || !baseline) return null;
  const scoredAt = final ? run.step : curves.validation[curves.validation.length - 1].step;
  const rows = {
    [baselineOf(run.recipe)]: baseline,
    [`Last, at step ${formatCount(scoredAt)}`]: last,
    ...(best && { [`Best, at step ${formatCount(best.step)}`]: final?.best ?? best }),
  };
  return (
    <table>
      <caption>
        On {!final && curves.live?.cropped ? "crops of the" : "whole"} validation pictures ({last.protocol})
      </caption>
      <tbody>
        <tr>
          <td />
          <th>PSNR</th>
          <th>Gain</th>
          <th>SSIM</th>
        </tr>
        {Object.entries(rows).map(([label, { psnr, ssim }]) => (
          <tr key={label}>
            <th>{label}</th>
            <td>{formatDecibels(psnr)}</td>
            <td>{formatSigned(psnr - baseline.psnr)} dB</td>
            <td>{ssim.toFixed(4)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Figures({ title, figures, pixels }: { title: string; figures: Figure[]; pixels?: boolean }) {
  return (
    <section className={pixels ? "pixels" : undefined}>
      <h2>{title}</h2>
      {figures.map(({ caption, url }) => (
        <figure key={caption}>
          <img src={url} alt={caption} />
          <figcaption>{caption}</figcaption>
        </figure>
      ))}
    </section>
  );
}

function curveFigure(spec: ChartSpec): Promise<Figure> {
  const caption = spec.baseline ? `${spec.label}. Dashed: ${spec.baseline.label.toLowerCase()}.` : spec.label;
  return new Promise((resolve) => {
    const options = chartOptions(() => spec);
    const ready = (plot: UPlot) => {
      resolve({ caption, url: plot.ctx.canvas.toDataURL() });
      plot.destroy();
    };
    const hooks = { ...options.hooks, ready: [ready] };
    new UPlot({ ...options, hooks, width: 880, height: 260 }, chartData(spec), document.createElement("div"));
  });
}

function pictureFigures({ bicubic, output, truth, residual, uncertainty }: LivePreview, run: RunSummary) {
  const heat = (plane: Plane<ArrayLike<number>>, scale: HeatScale) =>
    new ImageData(paint(plane, scale), plane.width);
  const images = {
    [baselineOf(run.recipe)]: imageDataOf(bicubic),
    Ours: imageDataOf(output),
    Truth: imageDataOf(truth),
    [`Residual Δ, from 0 (black) to ${RESIDUAL_SCALE.max} grey levels (yellow)`]: heat(
      residual,
      RESIDUAL_SCALE,
    ),
    "Uncertainty, from 0 (purple) to its peak (yellow)": heat(uncertainty.eum, { map: "viridis", max: 255 }),
  };
  return Object.entries(images).map(([caption, image]) => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: image.width,
      height: image.height,
    });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return { caption, url: canvas.toDataURL() };
  });
}

/** In the colours of the studio as it now looks, since the curves are drawn in them. */
const styleSheet = () => `
  body { max-width: 880px; margin: 32px auto; padding: 0 16px; font: 15px/1.5 system-ui, sans-serif;
    background: ${token("--surface")}; color: ${token("--text")} }
  figure { margin: 0 0 16px }
  img { width: 100% }
  caption, figcaption { color: ${token("--muted")}; font-size: 13px; text-align: left }
  .pixels figure { display: inline-block; width: 240px; margin-right: 16px; vertical-align: top }
  .pixels img { image-rendering: pixelated }
  th, td { padding: 2px 32px 2px 0; text-align: left }
  pre { padding: 12px; background: ${token("--sunken")}; font-size: 13px; white-space: pre-wrap }
`;
