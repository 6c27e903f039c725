// How well a model's uncertainty foretells its error, and what the map costs.
// npx tsx e2e/bench/uncertainty.ts WEIGHTS FOLDER… [--backend auto|webgpu|wasm] [--side 48]

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { BackendChoice } from "../../src/compute/engine";
import { openNodeEngine } from "../../src/compute/open-engine-node";
import type { Pair } from "../../src/datasets/dataset";
import { listFiles } from "../../src/datasets/files-node";
import { importDataset } from "../../src/datasets/import";
import { pictureWork } from "../../src/datasets/picture-work";
import { selectItems } from "../../src/datasets/selection";
import { provideNodeCodec } from "../../src/image/codec-node";
import type { Picture } from "../../src/image/picture";
import { resizeBicubic } from "../../src/image/resize";
import { mean } from "../../src/metrics/statistics";
import { makeSpec } from "../../src/models/registry";
import { Draws } from "../../src/recipe/random";
import { testRecipe } from "../../src/training/model-test";
import { loadPairs } from "../../src/training/run-items";
import { startingWeights } from "../../src/training/start";
import { toMarkdown } from "../../src/training/tables";
import { analysePicture, type Check } from "../../src/uncertainty/analyse";
import { calibrate } from "../../src/uncertainty/calibration";
import { DEFAULT_PASSES, UncertaintyMapper } from "../../src/uncertainty/monte-carlo";
import { importModel } from "../../src/weights/import";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { backend: { type: "string", default: "auto" }, side: { type: "string", default: "48" } },
});
const [weightsPath, ...folders] = positionals;
if (folders.length === 0) throw new Error("Name a weights file, then one or more folders of pictures.");

provideNodeCodec();
const engine = await openNodeEngine(values.backend as BackendChoice);
const model = await importModel(await readFile(weightsPath), weightsPath);
const mapper = new UncertaintyMapper(engine, model);

async function* pairsIn(folder: string): AsyncGenerator<Pair> {
  const files = await listFiles([folder]);
  const dataset = await importDataset(basename(folder), files, { work: pictureWork });
  const read = async (path: string) => files.filter((file) => file.path === path)[0].read();
  const recipe = testRecipe({}, model, dataset);
  const { items } = selectItems(dataset, recipe, "all");
  yield* loadPairs({ data: { dataset, read, work: pictureWork }, items }, recipe);
}

/** Thin black strokes on white, as in a scan of a plan: nothing like a photograph. */
function lineArt(side: number, seed: number): Picture {
  const draws = new Draws(seed, "line art");
  const rgb = new Uint8Array(3 * side * side).fill(255);
  for (let stroke = 0; stroke < side; stroke++) {
    const [left, top] = [draws.integer(side), draws.integer(side)];
    const [long, thin] = [4 + draws.integer(24), 1 + draws.integer(2)];
    const [width, height] = draws.chance(0.5) ? [long, thin] : [thin, long];
    for (let y = top; y < Math.min(side, top + height); y++) {
      rgb.fill(0, 3 * (y * side + left), 3 * (y * side + Math.min(side, left + width)));
    }
  }
  return { width: side, height: side, rgb, grey: false };
}

function* lineArtPairs(): Generator<Pair> {
  const side = 240 / model.spec.scale;
  for (let seed = 0; seed < 5; seed++) {
    const target = lineArt(240, seed);
    yield { name: `${seed}`, target, input: resizeBicubic(target, { width: side, height: side }) };
  }
}

async function rowOf(name: string, pairs: AsyncIterable<Pair> | Iterable<Pair>): Promise<string[]> {
  const figures: number[][] = [];
  for await (const pair of pairs) {
    const { check, threshold, histogram, expectedError } = await analysePicture(mapper, model, pair);
    const { uncertainty, edges, hardToEasy, error } = check as Check;
    const meanLevel = histogram.reduce((sum, count, level) => sum + count * level, 0) / error.values.length;
    figures.push([
      uncertainty.correlation,
      edges.correlation,
      hardToEasy[threshold] ?? Number.NaN,
      meanLevel,
      expectedError?.mean ?? Number.NaN,
      error.mean,
    ]);
  }
  const means = figures[0].map((_, column) => mean(figures.map((row) => row[column])));
  return [name, String(figures.length), ...means.map((value) => value.toFixed(3))];
}

async function fastestOf(work: () => Promise<unknown>): Promise<number> {
  const seconds: number[] = [];
  for (let round = 0; round < 3; round++) {
    const began = performance.now();
    await work();
    seconds.push((performance.now() - began) / 1000);
  }
  return Math.min(...seconds);
}

/** Time does not depend on the weights, so fresh ones stand for the paper's network. */
async function costOfMap(side: number): Promise<string> {
  const spec = makeSpec("eudc", { scale: 4 });
  const paper = new UncertaintyMapper(engine, { spec, weights: startingWeights(spec, 1) });
  const [input, size] = [lineArt(side, 0), { width: 4 * side, height: 4 * side }];
  const full = DEFAULT_PASSES * (await fastestOf(() => paper.restore(input, size)));
  const map = await fastestOf(() => paper.map(input, size));
  paper.dispose();
  return (
    `eudc ×4 on ${side}×${side}: the map takes ${map.toFixed(2)} s and ${DEFAULT_PASSES} full passes ` +
    `${full.toFixed(2)} s, so ${((100 * map) / full).toFixed(1)}% (the target is under 35%).`
  );
}

console.log(`${basename(weightsPath)} at ×${model.spec.scale}, on ${engine.info.adapter}\n`);
if (!model.calibration) {
  console.log(`The model has no calibration, so one is fitted on ${basename(folders[0])}.\n`);
  model.calibration = await calibrate(mapper, pairsIn(folders[0]));
}
const rows: string[][] = [];
for (const folder of folders) rows.push(await rowOf(basename(folder), pairsIn(folder)));
rows.push(await rowOf("Line art, generated", lineArtPairs()));
mapper.dispose();

const ranking = ["Rank correlation", "Edge map's", "Hard / easy error"];
console.log(toMarkdown(["Set", "Pictures", ...ranking, "Mean EUM", "Expected error", "True error"], rows));
console.log("The targets, on Set5 and Set14 at ×4: a correlation of 0.45 and a ratio of 2.");
if (Number(values.side) > 0) console.log(await costOfMap(Number(values.side)));
await engine.dispose();
