import type { InputKind, Scorers } from "../../metrics/evaluate";
import { describeGiven, meansTable, modelTableFile, type NamedTest } from "../../training/model-table";
import { splitFor, testModel, testRecipe } from "../../training/model-test";
import type { ModelFile } from "../../weights/model-file";
import { Device } from "../device";
import type { Assignment, DegradationFlags, MetricFlags } from "../flags";
import { loadModels } from "../load-model";
import { openData } from "../open-data";
import { extensionOf, type OutputFlags, Outputs } from "../output-files";
import { say, sayProblems, showCount } from "../progress";
import type { Report } from "../report";
import { evaluationLines, withScorers } from "../scores";
import { columns, utf8 } from "../text";

interface EvalFlags extends MetricFlags, DegradationFlags, Partial<OutputFlags> {
  weights: string[];
  assume?: Assignment[];
  data: string[];
  layout?: string;
  input: InputKind;
}

const BASELINE = "bicubic";

export async function evaluate(flags: EvalFlags): Promise<Report> {
  const outputs = new Outputs(flags, []);
  const file = flags.out === undefined ? undefined : { path: flags.out, format: tableFormatOf(flags.out) };
  if (file) outputs.check(file.path);
  const results = await testAll(flags);
  if (file) await outputs.write([[file.path, utf8(modelTableFile(results, flags, file.format))]]);
  if (results.length === 1) return { json: results[0], lines: evaluationLines(results[0], flags.metrics) };
  return { json: { results }, lines: columns(meansTable(results, flags)) };
}

function tableFormatOf(path: string): "csv" | "md" {
  const extension = extensionOf(path);
  if (extension === "csv" || extension === "md") return extension;
  throw new Error("The table is CSV or Markdown. End --out in .csv or .md.");
}

async function testAll(flags: EvalFlags): Promise<NamedTest[]> {
  const { protocol, border, metrics, input } = flags;
  const files = flags.weights.filter((name) => name !== BASELINE);
  const models = await loadModels(files, flags.assume);
  const device = new Device(flags.backend);
  const onProgress = (done: number, total: number) => showCount("Scoring", done, total);
  const options = { protocol, border, metrics, input, onProgress };

  const results: NamedTest[] = [];
  async function testRest(scorers: Scorers, onScored: () => void): Promise<void> {
    const perSet = flags.weights.length;
    for (const path of flags.data.slice(Math.floor(results.length / perSet))) {
      const data = await openData([path], {
        layout: flags.layout,
        scale: flags.scale ?? models[0]?.spec.scale,
      });
      const dataset = data.dataset.name;
      // A folder that is named here is meant whole, whatever else has had its name.
      const split = splitFor(data.dataset, []);
      if (split !== splitFor(data.dataset, models))
        say(`A model was trained on a set named ${dataset}. If this is it, its scores are too high.`);
      for (const weights of flags.weights.slice(results.length % perSet)) {
        const model: ModelFile | undefined = models[files.indexOf(weights)];
        const recipe = testRecipe(flags, model ?? models[0], data.dataset);
        const network = model && { engine: await device.engine(), model };
        const result = await testModel(network, data, recipe, { ...options, scorers, split });
        sayProblems("Skipped", result.skipped);
        const given = describeGiven(recipe, input);
        const part = split === "all" ? "all" : "the validation split";
        say(`Scored ${weights} (${given}) on ${part} of ${dataset}.`);
        results.push({ model: weights, dataset, given, ...result });
        onScored();
      }
    }
  }
  await withScorers(flags, device, testRest);
  return results;
}
