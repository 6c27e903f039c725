import { expect, test } from "vitest";
import { Draws } from "../recipe/random";
import references from "./fixtures/references.json";
import { deviation, pairedDifference, spread } from "./statistics";

const INFINITE = Number.POSITIVE_INFINITY;

test.each(Object.entries(references.criticalT))("the interval over %s seeds is SciPy's", (seeds, t) => {
  const count = Number(seeds);
  const arm = Array.from({ length: count }, (_, seed) => 30 + seed);
  const { delta, low, high } = pairedDifference(arm, Array(count).fill(30));
  // The variance of 0, 1, …, n − 1 is n(n + 1)/12.
  const margin = t * Math.sqrt((count + 1) / 12);
  expect(delta).toBe((count - 1) / 2);
  expect(low).toBeCloseTo(delta - margin, 6);
  expect(high).toBeCloseTo(delta + margin, 6);
});

test.each([2, 3, 5, 10])("over %i seeds it covers the truth 95% of the time", (seeds) => {
  const [trials, truth] = [10_000, 0.1];
  const draws = new Draws(1, "coverage", seeds);
  let covered = 0;
  for (let trial = 0; trial < trials; trial++) {
    const baseline = Array.from({ length: seeds }, () => draws.normal(30, 0.5));
    const { low, high } = pairedDifference(
      baseline.map((score) => score + draws.normal(truth, 0.05)),
      baseline,
    );
    if (low <= truth && truth <= high) covered++;
  }
  // Three standard errors.
  expect(Math.abs(covered / trials - 0.95)).toBeLessThan(0.0066);
});

test("a difference is clear only when its interval leaves out 0", () => {
  expect(pairedDifference([29, 30.1, 30.9], [30, 31, 32]).clear).toBe(true);
  expect(pairedDifference([30.3, 30.9, 32.2], [30, 31, 32]).clear).toBe(false);
});

test("identical arms differ by exactly 0, infinite scores included", () => {
  const scores = [30.1, INFINITE, 29.7];
  expect(pairedDifference(scores, scores)).toEqual({ delta: 0, low: 0, high: 0, clear: false });
});

test("one seed, or an infinite difference, gives no interval", () => {
  const none = { low: null, high: null, clear: false };
  expect(pairedDifference([31], [30])).toEqual({ delta: 1, ...none });
  expect(pairedDifference([INFINITE, 60], [30, 30])).toEqual({ delta: INFINITE, ...none });
});

test("a curve's spread over its seeds", () => {
  expect(spread([1, 2, 6])).toEqual({ mean: 3, lowest: 1, highest: 6 });
  expect([deviation([1, 3, 5]), deviation([4])]).toEqual([2, 0]);
});
