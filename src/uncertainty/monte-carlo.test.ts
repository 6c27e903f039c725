import { afterAll, expect, test } from "vitest";
import { foldModel } from "../models/fold";
import { Draws } from "../recipe/random";
import { backends, openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import {
  largestDifference,
  smallModel,
  smallSettings,
  wholePass,
  withFewShapes,
} from "../testing/small-models";
import { analysePicture } from "./analyse";
import { calibrate } from "./calibration";
import { toEum } from "./eum";
import { UncertaintyMapper } from "./monte-carlo";
import { rankAgainst } from "./ranking";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

async function deviationOf(model, picture, options, on = engine) {
  const mapper = new UncertaintyMapper(on, model, options);
  const size = { width: picture.width * model.spec.scale, height: picture.height * model.spec.scale };
  const { deviation } = await mapper.map(picture, size, options);
  mapper.dispose();
  return deviation;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const filled = (width, height, at) => ({
  ...noisePicture(width, height),
  rgb: noisePicture(width, height).rgb.map(at),
});

/** Whole passes with the seeds of the tile at the corner, and the textbook variance in doubles. */
async function twoPassDeviation(on, model, picture, { passes, seed }) {
  const draws = new Draws(seed, "uncertainty", 0, 0);
  const samples = [];
  while (samples.length < passes) {
    samples.push(await wholePass(on, foldModel(model), picture, { dropoutSeed: draws.integer(2 ** 24) }));
  }
  const variances = Array.from(samples[0], (_, i) => {
    const centre = mean(samples.map((sample) => sample[i]));
    return mean(samples.map((sample) => (sample[i] - centre) ** 2));
  });
  return Array.from(
    { length: variances.length / 3 },
    (_, i) => 255 * Math.sqrt(mean(variances.slice(3 * i, 3 * i + 3))),
  );
}

test.each(backends)(
  "Welford's update on %s equals the two-pass variance of whole passes",
  async (backend) => {
    const on = backend === "wasm" ? engine : await openTestEngine(backend);
    const [model, picture, options] = [
      smallModel("eudc-s", 2),
      noisePicture(16, 16),
      { passes: 5, seed: 3, plainDropout: true },
    ];
    const { values } = await deviationOf(model, picture, options, on);
    expect(mean(values)).toBeGreaterThan(1);
    expect(largestDifference(values, await twoPassDeviation(on, model, picture, options))).toBeLessThan(1e-3);
    if (on !== engine) await on.dispose();
  },
);

test.each(Object.keys(smallSettings))("%s has a map, and tiles change only its noise", async (name) => {
  const [model, picture] = [smallModel(name, 2), noisePicture(name === "carn-m" ? 8 : 20, 6)];
  const whole = await deviationOf(model, picture, { passes: 24 });
  expect(mean(whole.values)).toBeGreaterThan(0.01);
  const tiled = await deviationOf(model, picture, { passes: 24, tile: 5 }, withFewShapes(engine));
  expect(mean(tiled.values) / mean(whole.values)).toBeCloseTo(1, 1);
});

test("a bright, plain region is not doubted, as it is under plain dropout", async () => {
  const [model, bright] = [smallModel("compact-s", 2), filled(40, 40, (value) => 240 + (value >> 6))];
  const middle = async (plainDropout) =>
    mean((await deviationOf(model, bright, { plainDropout })).values.subarray(40 * 80 + 20, 40 * 80 + 60));
  expect(await middle(false)).toBeLessThan((await middle(true)) / 10);
});

test("a window that hangs over the picture adds no doubt at its far edges", async () => {
  const [model, picture] = [smallModel("compact-s", 2), filled(13, 13, (value) => 240 + (value >> 6))];
  const lastRow = async (on) =>
    mean((await deviationOf(model, picture, { passes: 200 }, on)).values.subarray(-26));
  expect((await lastRow(withFewShapes(engine))) / (await lastRow(engine))).toBeCloseTo(1, 1);
});

test("a seed repeats its map, and tiles over the same pattern do not share their masks", async () => {
  const model = smallModel("compact-s", 1);
  // The tiles lie 8 pixels apart, and so does the pattern.
  const stripes = filled(48, 8, (_, i) => 30 * (Math.floor(i / 3) % 8));
  const map = (seed) => deviationOf(model, stripes, { passes: 3, tile: 8, seed });
  const { values } = await map(1);
  expect((await map(1)).values).toEqual(values);
  expect((await map(2)).values).not.toEqual(values);
  expect(largestDifference(values.subarray(16, 24), values.subarray(24, 32))).toBeGreaterThan(0.1);
});

test("a constant picture is all easy, and flat parts of another picture are too", async () => {
  const model = smallModel("eudc-s", 2);
  const constant = toEum(
    await deviationOf(
      model,
      filled(19, 13, (_, i) => [200, 40, 90][i % 3]),
      { passes: 4 },
    ),
  );
  expect([constant.hardShare, constant.histogram[0]]).toEqual([0, 38 * 26]);
  const halfFlat = filled(40, 6, (value, i) => (Math.floor(i / 3) % 40 < 20 ? 255 : value));
  const { values } = await deviationOf(model, halfFlat, { passes: 4 });
  expect(Math.max(...values.subarray(0, 24))).toBe(0);
  expect(Math.min(...values.subarray(32, 80))).toBeGreaterThan(0);
});

test("memory does not grow with the number of pictures", async () => {
  const before = engine.memory();
  const mapper = new UncertaintyMapper(withFewShapes(engine), smallModel("eudc", 2));
  const memory = [];
  for (let index = 0; index < 12; index++) {
    await mapper.map(noisePicture(4 + index, 5), { width: 8 + 2 * index, height: 10 }, { passes: 2 });
    memory.push(engine.memory());
  }
  expect(memory[11]).toEqual(memory[0]);
  mapper.dispose();
  expect(engine.memory()).toEqual(before);
});

test("refuses a number of passes that gives no variance", async () => {
  await expect(deviationOf(smallModel("compact-s", 2), noisePicture(2, 2), { passes: 1 })).rejects.toThrow(
    /from 2 to/,
  );
});

test("an analysis is plain data, and a calibrated model expects the error that it was calibrated on", async () => {
  const model = smallModel("eudc-s", 2);
  const pair = { name: "noise", input: noisePicture(20, 20), target: noisePicture(40, 40, 2) };
  const mapper = new UncertaintyMapper(engine, model);
  const calibration = await calibrate(mapper, [pair]);
  const progress = [];
  const options = { explain: true, onProgress: (done) => progress.push(done) };
  const analysis = await analysePicture(mapper, { ...model, calibration }, pair, options);
  const { check, expectedError, branches, deviation } = structuredClone(analysis);
  expect(expectedError.mean / check.error.mean).toBeCloseTo(1, 1);
  expect(check.uncertainty).toEqual(rankAgainst(check.error)(deviation));
  expect(check.ideal.correlation).toBeCloseTo(1, 9);
  expect(mean(analysis.hard.values)).toBe(analysis.hardShare);
  expect(branches.easy.rgb).not.toEqual(branches.hard.rgb);
  expect(progress.at(-1)).toBeCloseTo(1, 9);

  const alone = await analysePicture(mapper, model, { input: pair.input });
  expect(alone).toMatchObject({ picture: analysis.picture, check: undefined, expectedError: undefined });
  mapper.dispose();
});
