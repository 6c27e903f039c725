import { expect, test } from "vitest";
import { hardMap, toEum } from "./eum";
import references from "./fixtures/references.json";
import { otsuThreshold } from "./otsu";

const row = (values) => ({ width: values.length, height: 1, values: Float32Array.from(values) });

test.each(references.otsu)("Otsu's threshold is scikit-image's, $threshold", ({ histogram, threshold }) => {
  expect(otsuThreshold(histogram)).toBe(threshold);
});

test("the EUM is the variance over its maximum, and hard pixels lie above the threshold", () => {
  const { eum, histogram, threshold, hardShare } = toEum(row([0, 1, 1, 9, 10]));
  expect([...eum.values]).toEqual([0, 3, 3, 207, 255]);
  expect([histogram[3], threshold, hardShare]).toEqual([2, 3, 0.4]);
  expect([...hardMap(eum, threshold).values]).toEqual([0, 0, 0, 1, 1]);
});

test.each([0, 2.5])("a deviation of %f everywhere is all easy", (level) => {
  expect(toEum(row([level, level, level])).hardShare).toBe(0);
});
