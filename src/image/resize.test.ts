import fc from "fast-check";
import { expect, test } from "vitest";
import { noisePictures } from "../testing/noise-pictures";
import expected from "./fixtures/expected.json";
import { enlargeNearest, resizeBicubic, resizePlane } from "./resize";
import { fromRaster, toRaster } from "./samples";

const greyPicture = (width, samples) =>
  fromRaster({ width, height: samples.length / width, channels: 1, samples });

// The conformance suite checks whole pictures against MATLAB's own files.
test.each(expected.resized)(
  "a plane resized to $width×$height equals Pillow's, given mirrored edges",
  (resized) => {
    const plane = { width: 7, height: 5, values: Float32Array.from(expected.files["grey.png"].samples) };
    expect([...resizePlane(plane, resized).values]).toEqual(
      resized.values.map((value) => expect.closeTo(value, 2)),
    );
  },
);

test("the ringing at an edge is clamped, and rounded at the picture's depth", () => {
  // At ×2 the weights are −9, 111, 29 and −3, over 128.
  const doubled = (samples) => [
    ...toRaster(resizeBicubic(greyPicture(4, samples), { width: 8, height: 1 })).samples,
  ];
  expect(doubled(Uint8Array.of(0, 0, 255, 255))).toEqual([0, 0, 0, 52, 203, 255, 255, 255]);
  expect(doubled(Uint16Array.of(0, 0, 1280, 1280))).toEqual([0, 0, 0, 260, 1020, 1370, 1310, 1280]);
});

test("a flat picture stays flat at any size, alpha included", () => {
  const side = fc.integer({ min: 1, max: 24 });
  const size = fc.record({ width: side, height: side });
  const property = fc.property(size, size, fc.nat(65534), (from, to, level) => {
    const samples = new Uint16Array(from.width * from.height * 4).fill(level);
    const { rgb, alpha } = resizeBicubic(fromRaster({ ...from, channels: 4, samples }), to);
    expect([...rgb, ...alpha]).toEqual(Array(to.width * to.height * 4).fill(level));
  });
  fc.assert(property, { seed: 1 });
});

test("resizing to the same size changes nothing", () => {
  const [picture] = noisePictures(9, 4, 16);
  expect(resizeBicubic(picture, picture)).toEqual(picture);
});

test("nearest repeats each pixel", () => {
  const enlarged = enlargeNearest(greyPicture(2, Uint8Array.of(1, 2, 3, 4)), 2);
  expect(enlarged).toEqual(greyPicture(4, Uint8Array.of(1, 1, 2, 2, 1, 1, 2, 2, 3, 3, 4, 4, 3, 3, 4, 4)));
});
