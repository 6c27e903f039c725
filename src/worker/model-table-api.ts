// Any models on any test sets.

import type { AddOnId } from "../metrics/add-ons";
import type { InputKind } from "../metrics/evaluate";
import { addOnsOfMetrics, loadScorers, type MetricChoice } from "../metrics/scorers";
import type { ProtocolName } from "../recipe/schema";
import { baselineOf } from "../recipe/titles";
import { describeGiven, modelTableFile } from "../training/model-table";
import {
  type AskedDegradation,
  type ModelTest,
  splitFor,
  testModel,
  testRecipe,
} from "../training/model-test";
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

export const addOnsFor = (choice: MetricChoice): AddOnId[] => addOnsOfMetrics(choice);

/** Each model, after a baseline for each degradation among them. */
async function rowsOf({ models, degradation, input }: TableRequest) {
  const rows = (await Promise.all(models.map(loadModel))).map(({ name, model }) => {
    const recipe = testRecipe(degradation, model, { name, scales: [] });
    return { name, model, recipe, given: describeGiven(recipe, input) };
  });
  const baselines = [...new Map(rows.map((row) => [row.given, row])).values()].map((row) => ({
    ...row,
    name: baselineOf(row.recipe),
    model: undefined,
  }));
  return [...baselines, ...rows];
}

/** Sends each cell as it is scored, so a cancelled table keeps those that it has, and a crashed one goes on `from` there. */
export async function score(
  { from, ...request }: TableRequest & { from: number },
  { signal, emit }: Task<Activity | Cell>,
): Promise<void> {
  const { datasetIds, metrics, input, protocol } = request;
  const [engine, rows] = await Promise.all([sharedEngine(), rowsOf(request)]);
  const scorers = await loadScorers(request, store.addOns, sharedEngine);
  const models = rows.flatMap(({ model }) => model ?? []);
  const total = datasetIds.length * rows.length;
  try {
    for (const [column, datasetId] of datasetIds.entries()) {
      const data = await openDataset(datasetId);
      const split = splitFor(data.dataset, models);
      const dataset = split === "all" ? data.dataset.name : `${data.dataset.name}, validation`;
      for (const [row, { name, model, recipe, given }] of rows.entries()) {
        const cell = column * rows.length + row;
        if (cell < from) continue;
        const onProgress = (done: number, pictures: number) =>
          emit({ activity: `${name} on ${dataset}`, done: cell + done / pictures, total });
        const options = { metrics, input, protocol, split, scorers, signal, onProgress };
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

export function table({
  cells,
  format,
  ...choice
}: MetricChoice & { cells: Cell[]; format: "csv" | "md" }): string {
  const tested = cells.flatMap(({ test, ...cell }) => (test ? { ...cell, ...test } : []));
  return modelTableFile(tested, choice, format);
}
