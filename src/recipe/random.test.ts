import { describe, expect, test } from "vitest";
import { Draws } from "./random";

const COUNT = 20_000;
const sample = (draw) => Array.from({ length: COUNT }, (_, step) => draw(new Draws(7, "test", step)));

/** Kolmogorov–Smirnov against a known distribution function; 1.95/√n is the bound at the 0.1% level. */
function expectDistribution(values, cumulative) {
  const gaps = values
    .toSorted((a, b) => a - b)
    .map((value, rank) => Math.abs(cumulative(value) - rank / COUNT));
  expect(Math.max(...gaps)).toBeLessThan(1.95 / Math.sqrt(COUNT));
}

describe("Draws", () => {
  test("depend on the seed, the purpose and each position, and on nothing else", () => {
    const first = (...key) => new Draws(...key).uniform();
    expect(first(1, "patch", 2, 3)).toBe(first(1, "patch", 2, 3));
    const others = [
      first(2, "patch", 2, 3),
      first(1, "plan", 2, 3),
      first(1, "patch", 3, 2),
      first(1, "patch", 2),
    ];
    expect(new Set([first(1, "patch", 2, 3), ...others]).size).toBe(5);
  });

  test("are uniform across steps and within one", () => {
    expectDistribution(
      sample((draws) => draws.uniform()),
      (x) => x,
    );
    const draws = new Draws(0, "long");
    expectDistribution(
      Array.from({ length: COUNT }, () => draws.uniform()),
      (x) => x,
    );
  });

  test("Beta(2, 2) and Beta(½, ½) follow their closed forms", () => {
    expectDistribution(
      sample((draws) => draws.beta(2)),
      (x) => 3 * x ** 2 - 2 * x ** 3,
    );
    expectDistribution(
      sample((draws) => draws.beta(0.5)),
      (x) => (2 / Math.PI) * Math.asin(Math.sqrt(x)),
    );
  });

  test("the squared length of two normals is exponential", () => {
    expectDistribution(
      sample((draws) => draws.normal() ** 2 + draws.normal() ** 2),
      (x) => 1 - Math.exp(-x / 2),
    );
  });

  test("every order of three is as likely", () => {
    const orders = sample((draws) => draws.permutation(3).join(""));
    for (const order of ["012", "021", "102", "120", "201", "210"]) {
      expect(orders.filter((drawn) => drawn === order).length / COUNT).toBeCloseTo(1 / 6, 1.7);
    }
  });
});
