// The public sets as they lie on disk, from the importer to their published bicubic scores.

import { expect, test } from "vitest";
import { listFiles } from "../../src/datasets/files-node";
import { loadPair } from "../../src/datasets/pairs";
import { selectItems } from "../../src/datasets/selection";
import { expandZips } from "../../src/datasets/zip";
import { bicubic, evaluatePairs } from "../../src/metrics/evaluate";
import { resolveProtocol } from "../../src/metrics/protocol";
import { changeRecipe } from "../../src/recipe/parse";
import { openFiles, zipOf } from "../../src/testing/picture-files";
import { dataPath } from "./data";

const open = async (...paths) => openFiles(await listFiles(paths.map((path) => dataPath(path))));
const countsOf = ({ items }) =>
  ["train", "validation"].map((side) => items.filter(({ split }) => split === side).length);

async function bicubicPsnr(data, changes, use = "all") {
  const recipe = changeRecipe(changes);
  async function* pairs() {
    for (const item of selectItems(data.dataset, recipe, use).items) yield loadPair(data, item, recipe);
  }
  const protocol = resolveProtocol("usual", recipe);
  return (await evaluatePairs(pairs(), bicubic, { protocol, metrics: ["psnr"] })).mean.psnr;
}

test.each([
  ["benchmark/Set5", "Benchmark", [2, 3, 4], 5, { scale: 3 }, 30.403],
  ["benchmark/Set14", "Benchmark", [2, 3, 4], 14, { scale: 4 }, 26.088],
  ["benchmark/Set14/HR", "Plain pictures", [], 14, { scale: 2 }, 30.325],
  ["benchmark/LIVE1", "Plain pictures", [], 3, { task: "jpeg", quality: 10 }, 25.411],
  ["RealSR/crops", "RealSR", [4], 30, { scale: 4 }, 26.596],
  ["RealSR/V1", "RealSR", [4], 1, { scale: 4 }, 29.616],
])("%s is %s, and draws no complaint", async (path, layout, scales, count, recipe, decibels) => {
  const data = await open(path);
  expect(data.dataset).toMatchObject({ layout, scales, problems: [], warnings: [] });
  expect(data.dataset.items).toHaveLength(count);
  expect(await bicubicPsnr(data, recipe)).toBeCloseTo(decibels, 2);
});

test("DIV2K, as a folder and as four zips, with its orphan named", async () => {
  const files = await listFiles([dataPath("DIV2K")]);
  const zips = [];
  for (const name of ["train_HR", "train_LR_bicubic_X2", "valid_HR", "valid_LR_bicubic_X4"]) {
    const members = files.filter(({ path }) => path.replaceAll("/", "_").includes(name));
    const contents = await Promise.all(
      members.map(async ({ path, read }) => [path.replace("DIV2K/", ""), await read()]),
    );
    zips.push({
      path: `DIV2K_${name}.zip`,
      blob: new Blob([await zipOf(Object.fromEntries(contents), { zip64: true })]),
    });
  }
  for (const data of [await openFiles(files), await openFiles(await expandZips(zips))]) {
    expect(data.dataset).toMatchObject({
      layout: "DIV2K",
      scales: [2, 4],
      warnings: [],
      problems: [
        { file: expect.stringMatching(/0801x4\.png$/), reason: expect.stringMatching(/no HR picture/) },
      ],
    });
    expect(countsOf(data.dataset)).toEqual([1, 2]);
    expect(await bicubicPsnr(data, { scale: 4 }, "validation")).toBeCloseTo((34.926 + 35.05) / 2, 2);
  }
});

test.each([
  ["train/T91", [87, 4]],
  ["train/DIV2K_crops", [95, 5]],
])("%s has whole groups of look-alikes held out, up to a twentieth", async (path, counts) => {
  const { dataset } = await open(path);
  expect(dataset).toMatchObject({ heldOut: true, problems: [], warnings: [] });
  expect(countsOf(dataset)).toEqual(counts);
});

test("T91 and Set5 together train and validate", async () => {
  expect(countsOf((await open("train/T91", "benchmark/Set5")).dataset)).toEqual([91, 5]);
});

test("every file of the format suites is imported", async () => {
  const files = await listFiles([dataPath("formats")]);
  const { dataset } = await openFiles(files);
  expect(dataset.items).toHaveLength(files.filter(({ path }) => /\.(png|jpg)$/.test(path)).length);
});
