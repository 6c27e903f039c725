import { afterEach, expect, test, vi } from "vitest";
import { Pace } from "./pace";

afterEach(() => vi.useRealTimers());

/** The pace after spans of ten steps that take these milliseconds. */
function paceAfter(spans) {
  vi.useFakeTimers({ toFake: ["performance"] });
  const pace = new Pace();
  return [0, ...spans]
    .map((milliseconds, index) => {
      vi.advanceTimersByTime(milliseconds);
      return pace.stepsPerSecond(10 * index);
    })
    .at(-1);
}

test.each([
  ["counts a validation in", [250, 250, 500, 250], 32],
  ["leaves a stall out", [250, 250, 250, 20_000], 40],
  ["leaves a first stall out", [20_000, 250, 250], 40],
  ["is unknown while a stall could be a step", [20_000, 250], 0],
  ["follows steps that are all slow", [250, 20_000, 20_000, 20_000], 0.5],
])("the pace %s", (_, spans, expected) => {
  expect(paceAfter(spans)).toBe(expected);
});
