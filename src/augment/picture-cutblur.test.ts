import { expect, test } from "vitest";
import { cutBlurPicture } from "./picture-cutblur";

const grey = (width, levels) => ({
  width,
  height: levels.length / width,
  grey: true,
  rgb: Uint8Array.from(levels.flatMap((level) => [level, level, level])),
});

test.each([
  ["inside", [1, 1, 2, 2, 1, 15, 16, 2]],
  ["outside", [10, 11, 12, 13, 14, 1, 2, 17]],
])("the target shows %s the box, and the enlarged input elsewhere", (sharp, levels) => {
  const target = grey(4, [10, 11, 12, 13, 14, 15, 16, 17]);
  const box = { left: 1, top: 1, width: 2, height: 1 };
  expect(cutBlurPicture(grey(2, [1, 2]), target, { box, sharp }, "nearest")).toEqual(grey(4, levels));
});
