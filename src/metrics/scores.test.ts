import { expect, test } from "vitest";
import { fromRaster } from "../image/samples";
import { asGrey, noisePictures } from "../testing/noise-pictures";
import references from "./fixtures/references.json";
import { resolveProtocol } from "./protocol";
import { psnr } from "./psnr";
import { residualMap } from "./residual";
import { ssim } from "./ssim";

const at2 = (name, layout) => resolveProtocol(name, { task: "sr", scale: 2, layout });
const pair = noisePictures(37, 29);

test.each([
  ["y", pair, at2("usual")],
  ["roundedY", pair, at2("cutblur")],
  ["rgb", pair, at2("cutblur", "DIV2K")],
  ["grey", pair.map(asGrey), at2("usual")],
  ["deepY", noisePictures(37, 29, 16), at2("usual")],
])("PSNR and SSIM equal scikit-image's: %s", (name, [picture, reference], protocol) => {
  expect(psnr(picture, reference, protocol)).toBeCloseTo(references[name].psnr, 5);
  expect(ssim(picture, reference, protocol)).toBeCloseTo(references[name].ssim, 6);
});

test.each([
  ["usual", "sr", "DIV2K", "Y, border 3"],
  ["usual", "denoise", "Plain pictures", "RGB, no border"],
  ["usual", "jpeg", "Plain pictures", "Y, no border"],
  ["cutblur", "sr", "RealSR", "Y rounded, border 3"],
  ["cutblur", "sr", "DIV2K", "RGB, border 9"],
  ["cutblur", "denoise", "Plain pictures", "RGB, border 4"],
  ["cutblur", "jpeg", "Plain pictures", "Y rounded, border 4"],
  ["cutblur", "jpeg", "DIV2K", "RGB, border 10"],
  ["eudc", "sr", "DIV2K", "Y, border 4, SSIM subsampled"],
])("%s scores %s on %s as %s", (name, task, layout, label) => {
  expect(resolveProtocol(name, { task, scale: task === "sr" ? 3 : 1, layout }).label).toBe(label);
});

test("equal pictures score infinity and 1", () => {
  expect(psnr(pair[0], pair[0], at2("usual"))).toBe(Number.POSITIVE_INFINITY);
  expect(ssim(pair[0], pair[0], at2("usual"))).toBeCloseTo(1, 12);
});

test("one 16-bit level counts", () => {
  const flat = (level) =>
    fromRaster({ width: 8, height: 8, channels: 1, samples: new Uint16Array(64).fill(level) });
  expect(psnr(flat(1001), flat(1000), at2("cutblur"))).toBeCloseTo(20 * Math.log10(65535), 2);
});

test("pictures that cannot be compared are refused with the cause", () => {
  expect(() => psnr(pair[0], noisePictures(36, 29)[1], at2("usual"))).toThrow(/37×29.*36×29/);
  expect(() => psnr(...noisePictures(4, 9), at2("usual"))).toThrow(/leaves nothing/);
  expect(() => ssim(...noisePictures(14, 20), at2("usual"))).toThrow(/needs 11×11/);
});

test("the residual is in 8-bit levels, whatever the two depths", () => {
  const pixel = (samples) => fromRaster({ width: 1, height: 1, channels: 3, samples });
  const { values } = residualMap(
    pixel(Uint8Array.of(10, 20, 30)),
    pixel(Uint16Array.of(13 * 257, 14 * 257, 30 * 257)),
  );
  expect(values[0]).toBeCloseTo(3, 5);
});
