import { expect, test } from "vitest";
import { Draws } from "../recipe/random";
import references from "./fixtures/references.json";
import { edgeMap, hardToEasyRatios, rankAgainst } from "./ranking";

const row = (values) => ({ width: values.length, height: 1, values: Float32Array.from(values) });

test.each(references.spearman)("the correlation is SciPy's, $correlation", ({ map, error, correlation }) => {
  expect(rankAgainst(row(error))(row(map)).correlation).toBeCloseTo(correlation, 12);
});

test("a sample of a large picture gives the correlation that theory does", () => {
  const draws = new Draws(1, "ranking");
  const map = Float32Array.from({ length: 600_000 }, () => draws.normal());
  const error = map.map((value) => 0.6 * value + 0.8 * draws.normal());
  // For normal variables with Pearson's r, Spearman's is 6/π · asin(r/2).
  expect(rankAgainst(row(error))(row(map)).correlation).toBeCloseTo((6 / Math.PI) * Math.asin(0.3), 2);
});

test("sparsification removes the highest-ranked pixels first, and gains nothing from ties", () => {
  const error = row(Array.from({ length: 20 }, (_, i) => (7 * i) % 20));
  const rank = rankAgainst(error);
  expect(rank(error).sparsification).toEqual(Array.from({ length: 20 }, (_, step) => (19 - step) / 2));
  const constant = rank(row(new Array(20).fill(1)));
  expect(constant.correlation).toBe(0);
  for (const remaining of constant.sparsification) expect(remaining).toBeCloseTo(9.5, 9);
});

test("the hard-to-easy ratio is given for every threshold that has both classes", () => {
  const ratios = hardToEasyRatios(
    { width: 4, height: 1, values: Uint8Array.of(1, 1, 2, 9) },
    row([1, 3, 5, 15]),
  );
  expect([ratios[0], ratios[1], ratios[2], ratios[9]]).toEqual([null, 5, 5, null]);
});

test("the edge map peaks at a step of the input", () => {
  const rgb = Uint8Array.from({ length: 12 * 2 * 3 }, (_, i) => (Math.floor(i / 3) % 12 < 6 ? 0 : 255));
  const { values } = edgeMap({ width: 12, height: 2, rgb, grey: true }, { width: 24, height: 4 });
  expect([11, 12]).toContain(values.indexOf(Math.max(...values)));
  expect(values[2]).toBe(0);
});
