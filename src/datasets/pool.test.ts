import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { crop } from "../image/geometry";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { deviation } from "../metrics/statistics";
import { changeRecipe } from "../recipe/parse";
import { Draws } from "../recipe/random";
import { filesOf, openContents, reduced, scene, scenes } from "../testing/picture-files";
import { groupBy } from "./group-by";
import { pictureWork } from "./picture-work";
import { PatchPool } from "./pool";
import { drawPatch, drawTiles, planPool } from "./pool-plan";
import { Rota } from "./rota";

const recipe = (changes = {}) => changeRecipe({ patch: 8, batch: 4 }, changes);
const poolOf = (data, changes?, options?) =>
  new PatchPool(data, data.dataset.items, recipe(changes), options);
const patchOf = (batch, side, sample) =>
  batch[side].subarray(sample * batch.size ** 2 * 3, (sample + 1) * batch.size ** 2 * 3);
const levels = (patch) => Uint8Array.from(patch, (value) => Math.round(value * 255));

/** Red is the column and green the row, so a patch shows where it is from. */
const chart = {
  width: 40,
  height: 24,
  grey: false,
  rgb: Uint8Array.from(
    { length: 2880 },
    (_, at) => [Math.floor(at / 3) % 40, Math.floor(at / 120), 0][at % 3],
  ),
};

describe("a patch", () => {
  test("has its input, target and guide from one place, in all eight orientations", async () => {
    const lr = scene(1, 20, 12);
    const data = await openContents({ "hr/a.png": chart, "lr/a.png": lr });
    const guide = async () => ({ ...chart, values: Uint8Array.from({ length: 960 }, (_, at) => at % 251) });
    const batch = await poolOf(data, { batch: 64 }, { guide }).batch(0);
    const [target, input, guides] = [batch.target, batch.input, batch.guide].map(levels);
    const pixels = Array.from(guides, (_, pixel) => target[pixel * 3 + 1] * 40 + target[pixel * 3]);
    const enlarged = enlargeNearest(lr, 2).rgb;
    expect(input.join()).toBe(
      pixels.flatMap((from) => [...enlarged.subarray(from * 3, from * 3 + 3)]).join(),
    );
    expect(guides.join()).toBe(pixels.map((from) => from % 251).join());
    const orientations = Array.from({ length: 64 }, (_, sample) =>
      [1, 16].map((next) => pixels[sample * 256 + next] - pixels[sample * 256]).join(),
    );
    expect(new Set(orientations).size).toBe(8);
  });

  test("leaves nothing of the spent batch that it overwrites", async () => {
    const guide = async () => ({ ...chart, values: chart.rgb.subarray(0, 960) });
    const pool = poolOf(await openContents({ "a.png": chart }), {}, { guide });
    expect(await pool.batch(1, await pool.batch(0))).toEqual(await pool.batch(1));
  });

  test("keeps 16 bits", async () => {
    const data = await openContents({ "a.png": { ...chart, rgb: new Uint16Array(2880).fill(1001) } });
    const { input, target } = await poolOf(data).batch(0);
    expect(new Set([...input, ...target].map((value) => Math.round(value * 65535)))).toEqual(new Set([1001]));
  });

  test("gets fresh noise each time", async () => {
    const data = await openContents({
      "a.png": { ...chart, width: 24, rgb: new Uint8Array(1728).fill(128) },
    });
    const batch = await poolOf(data, { task: "denoise", sigma: 10, patch: 24, flips: false }).batch(0);
    expect(deviation([...levels(batch.input)])).toBeCloseTo(10, 0);
    expect(patchOf(batch, "input", 0)).not.toEqual(patchOf(batch, "input", 1));
  });

  test.each([2, 3, 4].flatMap((scale) => [false, true].map((enlarge) => [scale, enlarge])))(
    "cut from a tile at ×%i equals one cut from the whole picture (enlarged: %s)",
    async (scale, enlarge) => {
      const hr = scene(1, 96);
      const [file] = await filesOf({ "a.png": hr });
      const boxes = [0, 36, 72].map((left) => ({ left, top: 36, width: 24, height: 24 }));
      const job = {
        hr: await file.read(),
        size: hr,
        degradation: recipe({ scale }),
        seed: 1,
        boxes,
        enlarge,
      };
      const whole = enlarge
        ? resizeBicubic(reduced(hr, scale), hr)
        : enlargeNearest(reduced(hr, scale), scale);
      for (const [index, { input }] of (await pictureWork.cutTiles(job)).entries()) {
        expect(enlargeNearest(input, enlarge ? 1 : scale)).toEqual(crop(whole, boxes[index]));
      }
    },
  );

  test("is as likely to lie at a picture's edge as in its middle", () => {
    const size = { width: 100, height: 200 };
    const [small, draws] = [recipe(), new Draws(1, "test")];
    const lefts = Array.from({ length: 21_500 }, () => {
      const [tile] = drawTiles(size, 1, { perShift: 1 }, small, draws);
      return tile.left + drawPatch(tile, small, draws).left;
    });
    const counts = [...groupBy(lefts, (left) => left).values()].map(({ length }) => length);
    expect(counts).toHaveLength(43);
    for (const count of counts) expect(Math.abs(count - 500)).toBeLessThan(80);
  });
});

describe("a batch follows from the seed and the step alone", () => {
  test.each([{}, { degradation: "realistic" }, { task: "jpeg" }, { task: "denoise" }])(
    "with %j",
    async (changes) => {
      const data = await openContents(scenes(2, (index) => `${index}.png`, 24));
      const unbroken = poolOf(data, changes);
      for (let step = 0; step < 37; step++) await unbroken.batch(step);
      const batch = await unbroken.batch(37);
      expect(await poolOf(data, changes).batch(37)).toEqual(batch);
      expect(await poolOf(data, { ...changes, seed: 2 }).batch(37)).not.toEqual(batch);
    },
  );
});

test("a set larger than memory is decoded once a cycle, and an unreadable file is named", async () => {
  const items = Array.from({ length: 100 }, (_, index) => ({
    hr: `${index}.png`,
    lr: {},
    width: 2040,
    height: 1356,
  }));
  const tile = { target: scene(1, 16), input: scene(1, 8) };
  const reads = [];
  const read = async (path) => void reads.push(path);
  const data = { dataset: { items }, read, work: { cutTiles: async ({ boxes }) => boxes.map(() => tile) } };
  const pool = poolOf(data, { batch: 1 });
  await pool.batch(0);
  expect(reads.length).toBeLessThan(70);
  for (let step = 1; step < 2000; step++) await pool.batch(step);
  expect(new Set(reads.slice(0, 100)).size).toBe(100);
  expect(reads.length).toBeLessThan(140);
  await expect(poolOf({ ...data, read: () => Promise.reject(new Error("Gone.")) }).batch(0)).rejects.toThrow(
    /\d\.png: Gone/,
  );
});

describe("every picture is used about equally", () => {
  const usesIn = (rota, patches) =>
    [...groupBy(Array(patches).keys(), (patch) => rota.turnAt(patch).picture).values()].map(
      ({ length }) => length,
    );

  test.each([
    [80, 2040, 1356],
    [800, 2040, 1356],
    [2000, 256, 256],
    [3450, 2040, 1356],
    [20_000, 96, 96],
  ])("in 2,000 steps on %i pictures of %i×%i", (count, width, height) => {
    const plan = planPool(Array(count).fill({ width, height }), recipe({ batch: 16, patch: 24 }));
    const uses = usesIn(new Rota(plan, 1), 32_000).sort((a, b) => a - b);
    expect(uses).toHaveLength(count);
    expect(uses.at(-1) - uses[0]).toBeLessThanOrEqual(Math.max(1, 0.02 * uses[0]));
  });

  test("and to within one patch a cycle, for any plan", () => {
    const size = fc.integer({ min: 1, max: 12 });
    const property = fc.property(size, size, size, fc.nat(50), (pictures, perShift, laterPatches, extra) => {
      const opening = { cycles: 1, patches: pictures + extra };
      const rota = new Rota({ pictures, perShift, opening, laterPatches }, 1);
      const uses = usesIn(rota, opening.patches + 2 * pictures * laterPatches);
      expect(uses).toHaveLength(pictures);
      for (const count of uses) {
        expect(Math.abs(count - opening.patches / pictures - 2 * laterPatches)).toBeLessThanOrEqual(1);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
