import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { luma } from "../../src/image/luma";
import { openTestEngine } from "../../src/testing/engines";
import { analysePicture } from "../../src/uncertainty/analyse";
import { CORNER, EDGE, harrisComponents } from "../../src/uncertainty/harris";
import { UncertaintyMapper } from "../../src/uncertainty/monte-carlo";
import { otsuThreshold } from "../../src/uncertainty/otsu";
import { importModel } from "../../src/weights/import";
import { dataPath } from "./data";
import { readPicture } from "./pictures";

// OpenCV's edge and corner pixels, and scikit-image's threshold of the green channel: e2e/references/uncertainty.py.
test.each([
  ["baby", 10792, 718, 134],
  ["bird", 6852, 679, 84],
  ["butterfly", 14200, 3593, 125],
  ["head", 3363, 1299, 80],
  ["woman", 8824, 2074, 101],
])("Harris and Otsu on Set5's %s", async (name, edges, corners, threshold) => {
  const picture = await readPicture(`benchmark/Set5/HR/${name}.png`);
  const { values } = harrisComponents(luma(picture));
  const count = (kind) => values.filter((value) => value === kind).length;
  expect([count(EDGE), count(CORNER)]).toEqual([edges, corners]);

  const histogram = new Array(256).fill(0);
  for (let green = 1; green < picture.rgb.length; green += 3) histogram[picture.rgb[green]]++;
  expect(otsuThreshold(histogram)).toBe(threshold);
});

test("the map of CARN-M, which never met dropout, ranks the error better than edges do", async () => {
  const model = await importModel(await readFile(dataPath("weights", "carn_m.pth")), "carn_m.pth");
  const engine = await openTestEngine("wasm");
  const input = await readPicture("benchmark/Set5/LR_bicubic/X4/birdx4.png");
  const target = await readPicture("benchmark/Set5/HR/bird.png");
  const { check } = await analysePicture(new UncertaintyMapper(engine, model), model, { input, target });
  await engine.dispose();
  expect(check.uncertainty.correlation).toBeGreaterThan(check.edges.correlation);
});
