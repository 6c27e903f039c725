import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { augmentSchema, methodNames, moaNames } from "../recipe/augment-schema";
import { Draws } from "../recipe/random";
import { applyPlan } from "./apply";
import { drawManifoldPlan, drawShakeFactors, mixingMatrices } from "./feature-plan";
import { drawPlan } from "./plan";
import { previewBatch } from "./preview";

const only = (method, parameters = {}) =>
  augmentSchema.parse({ probability: 1, methods: { [method]: { enabled: true, ...parameters } } });

function randomPatches(count, size, seed) {
  const draws = new Draws(seed, "patches");
  const values = (channels) =>
    Float32Array.from({ length: count * size ** 2 * channels }, () => draws.uniform(0.1, 1));
  return { count, size, input: values(3), target: values(3), guide: values(1) };
}

const covers = ({ box, inside }, x, y) =>
  (x >= box.left && x < box.left + box.width && y >= box.top && y < box.top + box.height) === inside;

// Each definition, one value at a time. `at(layer, sample, channel)` reads the plain batch at the pixel in hand.
const mixed = ({ edit, at, layer, sample, channel, x, y }) =>
  covers(edit.region, x, y)
    ? edit.keep * at(layer, sample, channel) + (1 - edit.keep) * at(layer, edit.partners[sample], channel)
    : at(layer, sample, channel);
const erased = (isErased) => (value) =>
  value.layer === "input" && isErased(value) ? 0 : value.at(value.layer, value.sample, value.channel);
const definitions = {
  cutblur: ({ edit, at, layer, sample, channel, x, y }) =>
    at(layer === "input" && covers(edit.region, x, y) ? "target" : layer, sample, channel),
  blend: ({ edit, at, layer, sample, channel }) =>
    layer === "guide"
      ? at(layer, sample, 0)
      : edit.keep * at(layer, sample, channel) + (1 - edit.keep) * edit.colours[sample][channel],
  rgb: ({ edit, at, layer, sample, channel }) =>
    at(layer, sample, layer === "guide" ? 0 : edit.order[channel]),
  mixup: mixed,
  cutmix: mixed,
  cutmixup: mixed,
  cutout: erased(({ edit, sample, pixel }) => edit.pixels[sample].includes(pixel)),
  cutoutBox: erased(({ edit, x, y }) => covers(edit.region, x, y)),
};

const share = fc.double({ min: 0, max: 1, noNaN: true });
const alpha = fc.double({ min: 0.05, max: 20, noNaN: true });
const parameters = {
  cutblur: { side: share },
  blend: { floor: share },
  rgb: {},
  mixup: { alpha },
  cutout: { rate: share },
  cutoutBox: { side: share },
  cutmix: { side: share },
  cutmixup: { side: share, alpha },
};

describe.each(methodNames)("%s", (method) => {
  test("follows its definition for every value that the form accepts", () => {
    const shapes = [fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 9 }), fc.nat(1000)];
    const property = fc.property(fc.record(parameters[method]), ...shapes, (values, count, size, seed) => {
      const plain = randomPatches(count, size, seed);
      const plan = drawPlan(only(method, values), plain, seed, 0);
      const result = applyPlan(plain, plan);
      expect(plain).toEqual(randomPatches(count, size, seed));

      for (const layer of ["input", "target", "guide"]) {
        const channels = layer === "guide" ? 1 : 3;
        const errors = result[layer].map((actual, index) => {
          const [channel, pixel] = [index % channels, Math.floor(index / channels) % size ** 2];
          const at = (name, sample, c) => plain[name][(sample * size ** 2 + pixel) * channels + c];
          const sample = Math.floor(index / channels / size ** 2);
          const place = { sample, channel, pixel, x: pixel % size, y: Math.floor(pixel / size) };
          return Math.abs(actual - definitions[method]({ edit: plan.edit, at, layer, ...place }));
        });
        expect(Math.max(...errors)).toBeLessThan(1e-6);
      }
      if (!method.startsWith("cutout")) expect(result.lossMask).toBeUndefined();
      else
        expect(result.lossMask).toEqual(
          result.lossMask.map((_, pixel) => Math.sign(result.input[3 * pixel])),
        );
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("the draws", () => {
  const STEPS = 6000;
  const plans = (augment, shape = { count: 4, size: 200 }) =>
    Array.from({ length: STEPS }, (_, step) => drawPlan(augment, shape, 3, step));
  const edits = (method) => plans(only(method)).map(({ edit }) => edit);
  const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
  const variance = (values) => mean(values.map((value) => value ** 2)) - mean(values) ** 2;
  const expectNear = (actual, expected, within) => expect(Math.abs(actual - expected)).toBeLessThan(within);

  test.each([
    ["cutblur", 0.7, 0.5],
    ["cutmixup", 0.7, 0.5],
    ["cutmix", 0.7, 1],
    ["cutoutBox", 0.5, 1],
  ])("%s's box has a side of N(%f, 0.01), anywhere inside the patch", (method, side, insideShare) => {
    const regions = edits(method).map(({ region }) => region);
    const sides = regions.map(({ box }) => (box.width + 0.5) / 200);
    expectNear(mean(sides), side, 0.0005);
    expectNear(Math.sqrt(variance(sides)), 0.01, 0.0005);
    expectNear(mean(regions.map(({ inside }) => inside)), insideShare, 0.02);
    for (const corner of ["left", "top"]) {
      const places = regions.map(({ box }) => box[corner] / (200 - box.width));
      expect([Math.min(...places), Math.max(...places)]).toEqual([0, 1]);
      expectNear(mean(places), 0.5, 0.015);
    }
  });

  test.each(["mixup", "cutmixup"])(
    "%s's weight is Beta(1.2, 1.2), and its partners a permutation",
    (method) => {
      const keeps = edits(method).map(({ keep }) => keep);
      expectNear(mean(keeps), 0.5, 0.015);
      expectNear(variance(keeps), 1 / (4 * (2 * 1.2 + 1)), 0.003);
      expect(new Set(edits(method).map(({ partners }) => partners.join())).size).toBe(24);
    },
  );

  test("Blend keeps U(0.6, 1) of the picture, with a colour for each sample", () => {
    const blends = edits("blend");
    expectNear(mean(blends.map(({ keep }) => keep)), 0.8, 0.005);
    expectNear(variance(blends.map(({ keep }) => keep)), 0.4 ** 2 / 12, 0.001);
    expectNear(variance(blends.map(({ colours }) => colours[0][0] - colours[1][0])), 2 / 12, 0.01);
  });

  test("RGB permute draws all six orders", () => {
    expect(new Set(edits("rgb").map(({ order }) => order.join())).size).toBe(6);
  });

  test("Cutout drops a binomial number of pixels", () => {
    const counts = edits("cutout").map(({ pixels }) => pixels[0].length);
    expectNear(mean(counts), 40, 0.3);
    expectNear(variance(counts), 40, 2.5);
  });

  test("MoA draws by weight, and leaves the other batches plain", () => {
    const methods = moaNames.map((name) => [name, { enabled: true, weight: name === "cutblur" ? 4 : 1 }]);
    const drawn = plans(augmentSchema.parse({ probability: 0.6, methods: Object.fromEntries(methods) }));
    const shareOf = (name) => mean(drawn.map(({ method }) => method === name));
    expectNear(shareOf(undefined), 0.4, 0.02);
    for (const name of moaNames) expectNear(shareOf(name), name === "cutblur" ? 0.24 : 0.06, 0.018);
  });

  test("HR input gives the target to a third of the batches", () => {
    const drawn = plans(augmentSchema.parse({ controls: { hrInput: { enabled: true } } }));
    expectNear(mean(drawn.map(({ hrInput }) => hrInput)), 0.33, 0.02);
    const plain = randomPatches(2, 4, 1);
    expect(applyPlan(plain, { hrInput: true }).input).toEqual(plain.target);
  });

  test("ShakeDrop shakes deeper branches more often, and keeps each one's mean at 1", () => {
    const all = Array.from({ length: STEPS }, (_, step) =>
      drawShakeFactors(new Draws(1, "shake", step), 0.5, 2, 1),
    );
    for (const [block, chance] of [0.25, 0.5].entries()) {
      const [forward, backward] = [0, 1].map((way) =>
        all.map((factors) => factors[2 * block + way] * (1 - chance)),
      );
      expectNear(mean(forward.map((factor) => factor < 0.99999)), chance, 0.02);
      expectNear(mean(forward) / (1 - chance), 1, 0.05);
      expectNear(mean(backward.filter((factor) => factor < 0.99999)), 0.5, 0.02);
    }
  });

  test("Manifold Mixup mixes at the drawn depth alone", () => {
    const drawn = Array.from({ length: STEPS }, (_, step) =>
      drawManifoldPlan(new Draws(1, "mix", step), 2, 3, 2),
    );
    for (const depth of [0, 1, 2]) expectNear(mean(drawn.map((plan) => plan.depth === depth)), 1 / 3, 0.02);
    const matrices = mixingMatrices({ depth: 2, keep: 0.75, partners: [1, 0] }, 2);
    expect([...matrices]).toEqual([1, 0, 0, 1, 0.75, 0.25, 0.25, 0.75]);
  });
});

test("the preview's mask marks exactly the pixels that CutBlur changed", () => {
  const plain = randomPatches(2, 10, 5);
  for (let step = 0; step < 6; step++) {
    const plan = drawPlan(only("cutblur"), plain, 1, step);
    const result = applyPlan(plain, plan);
    const { title, samples } = previewBatch(result, plan);
    expect(title).toBe("CutBlur");
    const changed = samples[0].mask.values.map(
      (_, pixel) => result.input[3 * pixel] !== plain.input[3 * pixel],
    );
    expect(samples[0].mask.values).toEqual(changed);
  }
});
