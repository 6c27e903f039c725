import { expect, test } from "vitest";
import { luma } from "../../src/image/luma";
import { CORNER, EDGE, harrisComponents } from "../../src/uncertainty/harris";
import { otsuThreshold } from "../../src/uncertainty/otsu";
import { readPicture } from "./pictures";

// OpenCV's edge and corner pixels, and scikit-image's threshold of the green channel: e2e/references/uncertainty.py.
test.each([
  ["baby", 10792, 718, 134],
  ["bird", 6852, 679, 84],
  ["butterfly", 14200, 3593, 125],
  ["head", 3363, 1299, 80],
  ["woman", 8824, 2074, 101],
])("Harris and Otsu on Set5's %s", async (name, edges, corners, threshold) => {
  const picture = await readPicture(`benchmark/Set5/HR/${name}.png`);
  const { values } = harrisComponents(luma(picture));
  const count = (kind) => values.filter((value) => value === kind).length;
  expect([count(EDGE), count(CORNER)]).toEqual([edges, corners]);

  const histogram = new Array(256).fill(0);
  for (let green = 1; green < picture.rgb.length; green += 3) histogram[picture.rgb[green]]++;
  expect(otsuThreshold(histogram)).toBe(threshold);
});
