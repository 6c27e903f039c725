// A table of models by test sets, as rows, Markdown and CSV.
import type { InputKind, Scores } from "../metrics/evaluate";
import type { MetricChoice } from "../metrics/scorers";
import type { Recipe } from "../recipe/schema";
import type { ModelTest } from "./model-test";
import { formatScore, toCsv, toMarkdown } from "./tables";

export interface NamedTest extends ModelTest {
  model: string;
  dataset: string;
  /** What the model was given, such as "×4" or "σ 30, HR input". */
  given: string;
}

const inputTitles = { lr: [], hr: ["HR input"], half: ["half-HR input"] };

export function describeGiven({ task, scale, sigma, quality }: Recipe, input: InputKind): string {
  const titles = { sr: `×${scale}`, denoise: `σ ${sigma}`, jpeg: `JPEG ${quality}`, restore: "Same size" };
  return [titles[task], ...inputTitles[input]].join(", ");
}

const titlesOf = ({ metrics, lpipsNet }: MetricChoice) =>
  metrics.map((metric) => (metric === "lpips" ? `lpips-${lpipsNet}` : metric));

/** The header, then a row of means for each test. */
export function meansTable(tests: NamedTest[], choice: MetricChoice): string[][] {
  const titles = titlesOf(choice).map((title) => title.toUpperCase());
  return [
    ["Model", "Parameters", "Test set", "Input", ...titles, "s/picture", "Protocol"],
    ...tests.map(({ model, parameters, dataset, given, mean, secondsPerPicture, protocol }) => [
      ...[model, String(parameters), dataset, given],
      ...choice.metrics.map((metric) => formatScore(metric, mean[metric] as number)),
      ...[secondsPerPicture.toFixed(3), protocol],
    ]),
  ];
}

/** Markdown has the means; CSV has every picture too. */
export function modelTableFile(tests: NamedTest[], choice: MetricChoice, format: "csv" | "md"): string {
  if (format === "md") {
    const [header, ...rows] = meansTable(tests, choice);
    return toMarkdown(header, rows);
  }
  return toCsv(
    [
      "model",
      "parameters",
      "dataset",
      "input",
      "protocol",
      "picture",
      ...titlesOf(choice),
      "secondsPerPicture",
    ],
    tests.flatMap(({ model, parameters, dataset, given, protocol, images, mean, secondsPerPicture }) => {
      const line = (picture: string, scores: Scores, seconds?: number) => [
        ...[model, parameters, dataset, given, protocol, picture],
        ...choice.metrics.map((metric) => scores[metric]),
        seconds,
      ];
      return [...images.map((image) => line(image.name, image)), line("mean", mean, secondsPerPicture)];
    }),
  );
}
