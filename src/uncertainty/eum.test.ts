import { expect, test } from "vitest";
import { hardMap, softMap, toEum } from "./eum";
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

test.each([0, 7, 63, 200, 254])(
  "a soft map keeps the order, and is over half just where it is hard, at %i",
  (threshold) => {
    const eum = { width: 256, height: 1, values: Uint8Array.from({ length: 256 }, (_, level) => level) };
    const { values } = softMap(eum, threshold);
    expect([values[0], values[255]]).toEqual([0, 255]);
    expect(values).toEqual(values.toSorted());
    expect(values.map((level) => level >> 7)).toEqual(hardMap(eum, threshold).values);
  },
);
