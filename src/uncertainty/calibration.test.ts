import fc from "fast-check";
import { expect, test } from "vitest";
import { Draws } from "../recipe/random";
import { CalibrationFit, expectedError } from "./calibration";

const row = (values) => ({ width: values.length, height: 1, values: Float32Array.from(values) });

function fitted(seed, count, errorAt) {
  const draws = new Draws(seed, "calibration");
  const deviation = row(
    Array.from({ length: count }, () => (draws.chance(0.1) ? 0 : 2 ** draws.uniform(-2, 4))),
  );
  const fit = new CalibrationFit();
  fit.add(deviation, row(deviation.values.map((value) => errorAt(value) * draws.uniform(0, 2))));
  return fit.curve();
}

test("finds the mean error at each deviation through the noise", () => {
  const errorAt = (deviation) => 1 + 3 * Math.sqrt(deviation);
  const probes = [0, 0.5, 2, 9];
  const { values } = expectedError(row(probes), fitted(1, 100_000, errorAt));
  for (const [index, probe] of probes.entries()) expect(values[index] / errorAt(probe)).toBeCloseTo(1, 1);
});

test("the expected error is finite and never falls, whatever it was fitted on", () => {
  const probes = row(Array.from({ length: 200 }, (_, i) => (i / 20) ** 2));
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 4000 }),
      fc.double({ min: -2, max: 2, noNaN: true }),
      (seed, count, slope) => {
        const { values } = expectedError(
          probes,
          fitted(seed, count, (value) => 40 + slope * value),
        );
        expect(values.every(Number.isFinite)).toBe(true);
        expect(values).toEqual(values.toSorted());
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test("goes on rising past the curve's end, and refuses a damaged curve", () => {
  const { values } = expectedError(row([8, 0.5, 3, 1]), { deviations: [1, 4], errors: [2, 5] });
  expect([...values]).toEqual([10, 1, 4, 2]);
  expect(() => expectedError(row([1]), { deviations: [], errors: [] })).toThrow(/damaged/);
});
