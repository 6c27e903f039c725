import { expect, test } from "vitest";
import { noisePictures } from "../testing/noise-pictures";
import { paint } from "./colour-maps";
import { fromFloats, toFloats } from "./floats";
import { crop, cropToMultiple, orient } from "./geometry";
import { luma } from "./luma";
import { fromRaster } from "./samples";

/** Each level is also its pixel's alpha. */
const picture = (...rows) =>
  fromRaster({
    width: rows[0].length,
    height: rows.length,
    channels: 2,
    samples: Uint8Array.from(rows.flat().flatMap((level) => [level, level])),
  });
const six = picture([1, 2, 3], [4, 5, 6]);

test("crops take colours and alpha, and stay inside the picture", () => {
  expect(crop(six, { left: 1, top: 1, width: 2, height: 1 })).toEqual(picture([5, 6]));
  expect(cropToMultiple(six, 2)).toEqual(picture([1, 2], [4, 5]));
  expect(() => crop(six, { left: 2, top: 0, width: 2, height: 1 })).toThrow(RangeError);
});

test.each([
  [1, "123 456"],
  [2, "321 654"],
  [3, "654 321"],
  [4, "456 123"],
  [5, "14 25 36"],
  [6, "41 52 63"],
  [7, "63 52 41"],
  [8, "36 25 14"],
])("EXIF orientation %i gives the rows %s", (orientation, rows) => {
  expect(orient(six, orientation)).toEqual(picture(...rows.split(" ").map((row) => Array.from(row, Number))));
});

test.each([8, 16])("%i-bit pictures pass through floats unchanged", (bits) => {
  const [original] = noisePictures(40, 30, bits);
  expect(fromFloats(toFloats(original), original, original)).toEqual(original);
});

test("floats are clamped, averaged for a grey picture, and refused when not finite", () => {
  const [one, colour] = [{ width: 1, height: 1 }, noisePictures(1, 1)[0]];
  expect([...fromFloats(Float32Array.of(-1, 0.5, 2), one, colour).rgb]).toEqual([0, 128, 255]);
  expect([...fromFloats(Float32Array.of(0.1, 0.2, 0.3), one, six).rgb]).toEqual([51, 51, 51]);
  expect(() => fromFloats(Float32Array.of(0, Number.NaN, 0), one, colour)).toThrow(/not finite/);
});

test("luma runs from 16 to 235", () => {
  expect([...luma(picture([0, 255])).values]).toEqual([16, 235]);
});

test("viridis runs from Matplotlib's first colour to its last, and stays there", () => {
  const painted = paint({ width: 3, height: 1, values: [0, 10, 99] }, { map: "viridis", max: 10 });
  expect([...painted]).toEqual([68, 1, 84, 255, 253, 231, 37, 255, 253, 231, 37, 255]);
});
