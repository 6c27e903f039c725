import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reshape } from "../image/samples";
import { Draws } from "../recipe/random";
import { noisePictures } from "../testing/noise-pictures";
import { fitGeneralisedGaussian } from "./generalised-gaussian";
import { niqe, readPristineModel } from "./niqe";

// The conformance suite checks NIQE's value against MATLAB's, with the published statistics.
const file = readFileSync(new URL("fixtures/statistics.npz", import.meta.url));
const pristine = await readPristineModel(file);
const [picture] = noisePictures(288, 96);

test("NumPy's arrays are read", () => {
  expect(pristine.mean[9]).toBe(0.25);
  expect(pristine.window.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 12);
});

test("a damaged file gives the same statistics or none", async () => {
  const property = fc.asyncProperty(fc.nat(file.length - 1), fc.nat(255), async (at, value) => {
    expect([undefined, pristine]).toContainEqual(
      await readPristineModel(new Uint8Array(file).with(at, value)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each([
  ["normal", 2, Math.SQRT2, (draws) => draws.normal()],
  ["Laplace", 1, 1, (draws) => Math.log(1 - draws.uniform()) * (draws.chance(0.5) ? 1 : -1)],
])("a fit to %s values finds the shape %i", (name, shape, scale, draw) => {
  const draws = new Draws(1, name);
  const fit = fitGeneralisedGaussian(new Float64Array(200_000).map(() => draw(draws)));
  expect(fit).toEqual({
    shape: expect.closeTo(shape, 1),
    left: expect.closeTo(scale, 1),
    right: expect.closeTo(scale, 1),
    mean: expect.closeTo(0, 1),
  });
});

test("a 16-bit copy of a picture scores as the picture does", () => {
  const deep = reshape(picture, picture, (samples) => Uint16Array.from(samples, (level) => level * 257));
  expect(niqe(picture, pristine, 0)).toBeGreaterThan(0);
  expect(niqe(deep, pristine, 0)).toBe(niqe(picture, pristine, 0));
});

test.each([
  ["small", noisePictures(50, 200)[0]],
  ["blank", { ...picture, rgb: picture.rgb.map(() => 200) }],
])("a %s picture is refused", (_, unusable) => {
  expect(() => niqe(unusable, pristine, 0)).toThrow(/needs two 96×96 blocks/);
});
