// Any models on any test sets.

import type { AddOnId } from "../metrics/add-ons";
import type { InputKind, Scores } from "../metrics/evaluate";
import { addOnsOfMetrics, loadScorers, type MetricChoice } from "../metrics/scorers";
import type { ProtocolName, Recipe } from "../recipe/schema";
import { type AskedDegradation, type ModelTest, testModel, testRecipe } from "../training/model-test";
import { formatScore, toCsv, toMarkdown } from "../training/tables";
import { loadModel, type ModelKey } from "./model-source";
import { sharedEngine } from "./shared-engine";
import { openDataset, store } from "./shared-store";
import type { Activity, Task } from "./task";

export interface TableRequest extends MetricChoice {
  models: ModelKey[];
  datasetIds: string[];
  degradation: AskedDegradation;
  input: InputKind;
  protocol: ProtocolName;
}

export interface Cell {
  /** With `datasetId`, its place in the table. */
  row: number;
  datasetId: string;
  model: string;
  dataset: string;
  /** What the model was given, such as "×4" or "σ 30, HR input". */
  given: string;
  test?: ModelTest;
  /** Why this model cannot be tested on this set. The rest of the table goes on. */
  error?: string;
}

const inputTitles = { lr: [], hr: ["HR input"], half: ["half-HR input"] };

function describeGiven({ task, scale, sigma, quality }: Recipe, input: InputKind): string {
  const titles = { sr: `×${scale}`, denoise: `σ ${sigma}`, jpeg: `JPEG ${quality}`, restore: "Same size" };
  return [titles[task], ...inputTitles[input]].join(", ");
}

export const addOnsFor = (choice: MetricChoice): AddOnId[] => addOnsOfMetrics(choice);

/** Each model, after a baseline for each degradation among them. */
async function rowsOf({ models, degradation, input }: TableRequest) {
  const rows = (await Promise.all(models.map(loadModel))).map(({ name, model }) => {
    const recipe = testRecipe(degradation, model, { name, scales: [] });
    return { name, model, recipe, given: describeGiven(recipe, input) };
  });
  const baselines = [...new Map(rows.map((row) => [row.given, row])).values()].map((row) => ({
    ...row,
    name: row.recipe.scale > 1 ? "Bicubic" : "The input",
    model: undefined,
  }));
  return [...baselines, ...rows];
}

/** Sends each cell as it is scored, so a cancelled table keeps those that it has. */
export async function score(request: TableRequest, { signal, emit }: Task<Activity | Cell>): Promise<void> {
  const { datasetIds, metrics, input, protocol } = request;
  const [engine, rows] = await Promise.all([sharedEngine(), rowsOf(request)]);
  const scorers = await loadScorers(request, store.addOns, sharedEngine);
  const total = datasetIds.length * rows.length;
  try {
    for (const [column, datasetId] of datasetIds.entries()) {
      const data = await openDataset(datasetId);
      const dataset = data.dataset.name;
      for (const [row, { name, model, recipe, given }] of rows.entries()) {
        const onProgress = (done: number, pictures: number) =>
          emit({
            activity: `${name} on ${dataset}`,
            done: column * rows.length + row + done / pictures,
            total,
          });
        const options = { metrics, input, protocol, scorers, signal, onProgress };
        const outcome = await testModel(model && { engine, model }, data, recipe, options).then(
          (test) => ({ test }),
          (error: Error) => {
            if (signal.aborted || error.name === "DeviceLostError") throw error;
            return { error: error.message };
          },
        );
        emit({ row, datasetId, model: name, dataset, given, ...outcome });
      }
    }
  } finally {
    scorers.dispose();
  }
}

/** Markdown has the means; CSV has every picture too. */
export function table({
  cells,
  format,
  metrics,
  lpipsNet,
}: MetricChoice & { cells: Cell[]; format: "csv" | "md" }): string {
  const tested = cells.flatMap(({ test, ...cell }) => (test ? { ...cell, ...test } : []));
  const titles = metrics.map((metric) => (metric === "lpips" ? `lpips-${lpipsNet}` : metric));
  if (format === "md") {
    return toMarkdown(
      [
        "Model",
        "Parameters",
        "Test set",
        "Input",
        ...titles.map((title) => title.toUpperCase()),
        "s/picture",
        "Protocol",
      ],
      tested.map(({ model, parameters, dataset, given, mean, secondsPerPicture, protocol }) => [
        ...[model, String(parameters), dataset, given],
        ...metrics.map((metric) => formatScore(metric, mean[metric] as number)),
        ...[secondsPerPicture.toFixed(3), protocol],
      ]),
    );
  }
  return toCsv(
    ["model", "parameters", "dataset", "input", "protocol", "picture", ...titles, "secondsPerPicture"],
    tested.flatMap(({ model, parameters, dataset, given, protocol, images, mean, secondsPerPicture }) => {
      const line = (picture: string, scores: Scores, seconds?: number) => [
        ...[model, parameters, dataset, given, protocol, picture],
        ...metrics.map((metric) => scores[metric]),
        seconds,
      ];
      return [...images.map((image) => line(image.name, image)), line("mean", mean, secondsPerPicture)];
    }),
  );
}
