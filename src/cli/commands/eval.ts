import type { InputKind } from "../../metrics/evaluate";
import { type ModelTest, testModel, testRecipe } from "../../training/model-test";
import { toCsv, toMarkdown } from "../../training/tables";
import type { ModelFile } from "../../weights/model-file";
import { Device } from "../device";
import type { Assignment, DegradationFlags, MetricFlags } from "../flags";
import { loadModels } from "../load-model";
import { openData } from "../open-data";
import { extensionOf, type OutputFlags, Outputs } from "../output-files";
import { say, sayProblems, showCount } from "../progress";
import type { Report } from "../report";
import { evaluationLines, metricTitles, scoreCells, scorersFor } from "../scores";
import { columns, utf8 } from "../text";

interface EvalFlags extends MetricFlags, DegradationFlags, Partial<OutputFlags> {
  weights: string[];
  assume?: Assignment[];
  data: string[];
  layout?: string;
  input: InputKind;
}

type Result = ModelTest & { weights: string; data: string };

const BASELINE = "bicubic";

export async function evaluate(flags: EvalFlags): Promise<Report> {
  const { out } = flags;
  const outputs = new Outputs(flags, []);
  if (out !== undefined) {
    if (!/^(csv|md)$/.test(extensionOf(out)))
      throw new Error("The table is CSV or Markdown. End --out in .csv or .md.");
    outputs.check(out);
  }
  const results = await testAll(flags);
  const [header, ...rows] = tableOf(results, flags);
  if (out !== undefined)
    await outputs.write([[out, utf8((extensionOf(out) === "csv" ? toCsv : toMarkdown)(header, rows))]]);
  if (results.length === 1) return { json: results[0], lines: evaluationLines(results[0], flags.metrics) };
  return { json: { results }, lines: columns([header, ...rows]) };
}

async function testAll(flags: EvalFlags): Promise<Result[]> {
  const { protocol, border, metrics, input } = flags;
  const files = flags.weights.filter((name) => name !== BASELINE);
  const models = await loadModels(files, flags.assume);
  const device = new Device(flags.backend);
  const scorers = await scorersFor(flags, device);
  const onProgress = (done: number, total: number) => showCount("Scoring", done, total);
  const options = { protocol, border, metrics, input, scorers, onProgress };

  const results: Result[] = [];
  for (const path of flags.data) {
    const data = await openData([path], {
      layout: flags.layout,
      scale: flags.scale ?? models[0]?.spec.scale,
    });
    for (const weights of flags.weights) {
      const model: ModelFile | undefined = models[files.indexOf(weights)];
      const recipe = testRecipe(flags, model ?? models[0], data.dataset);
      const result = await testModel(
        model && { engine: await device.engine(), model },
        data,
        recipe,
        options,
      );
      sayProblems("Skipped", result.skipped);
      const which = result.split === "all" ? "all" : "the validation split";
      say(`Scored ${weights} at ×${result.scale} on ${which} of ${data.dataset.name}.`);
      results.push({ weights, data: path, ...result });
    }
  }
  return results;
}

const tableOf = (results: Result[], { metrics }: EvalFlags): string[][] => [
  ["Model", "Parameters", "Test set", "Scale", ...metricTitles(metrics), "Seconds a picture", "Protocol"],
  ...results.map(({ weights, parameters, data, scale, mean, secondsPerPicture, protocol }) => [
    weights,
    String(parameters),
    data,
    String(scale),
    ...scoreCells(metrics, mean),
    secondsPerPicture.toFixed(3),
    protocol,
  ]),
];
