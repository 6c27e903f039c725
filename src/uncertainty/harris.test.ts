import { expect, test } from "vitest";
import { luma } from "../image/luma";
import references from "./fixtures/references.json";
import { EDGE, FLAT, harrisComponents, harrisHardMaps } from "./harris";

const plane = (width, height, at) => ({
  width,
  height,
  values: Float32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width))),
});

test.each(references.harris)("components equal OpenCV's at $width×$height", ({ components, ...picture }) => {
  const { values } = harrisComponents(luma({ ...picture, rgb: Uint8Array.from(picture.rgb), grey: false }));
  expect([...values]).toEqual(components);
});

test("each patch of a batch has its own thresholds, and edges and corners are hard", () => {
  const [first, second] = references.harris;
  const faint = second.rgb.map((value) => value / 257);
  const target = Float32Array.from([...first.rgb, ...faint], (value) => value / 255);
  const maps = harrisHardMaps({ count: 2, size: 24, input: target, target });
  expect([...maps]).toEqual([...first.components, ...second.components].map((kind) => Math.min(kind, 1)));
});

test("a constant plane is flat, at any size", () => {
  for (const side of [1, 2, 9]) {
    expect(new Set(harrisComponents(plane(side, side, () => 123.4)).values)).toEqual(new Set([FLAT]));
  }
});

test("a straight step, which has no positive response, is an edge between flat sides", () => {
  const { values } = harrisComponents(plane(8, 3, (x) => (x < 4 ? 20 : 200)));
  expect([...values.subarray(0, 8)]).toEqual([FLAT, FLAT, EDGE, EDGE, EDGE, EDGE, FLAT, FLAT]);
});
