import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodePicture, encodePicture, jpegRoundTrip } from "./codec";
import { provideNodeCodec } from "./codec-node";
import { PictureError } from "./formats";
import { fromRaster, toRaster } from "./samples";

provideNodeCodec();

// Made by e2e/references/pictures.py.
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const expected = JSON.parse(fixture("expected.json").toString());
const open = (name) => decodePicture(fixture(name));

const largestGap = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

test.each(Object.entries(expected.files))("decodes %s", async (name, { samples, tolerance, ...kind }) => {
  const { samples: actual, ...shape } = toRaster(await open(name));
  expect({ ...shape, bits: 8 * actual.BYTES_PER_ELEMENT }).toEqual(kind);
  expect(largestGap(actual, samples)).toBeLessThanOrEqual(tolerance);
});

describe("encoding", () => {
  const pngs = ["rgb", "grey", "alpha", "grey-alpha", "deep-rgb", "deep-alpha", "camera"];

  test.each(pngs)("PNG keeps all of %s", async (name) => {
    const picture = await open(`${name}.png`);
    expect(await decodePicture(await encodePicture(picture, "png"))).toEqual(picture);
  });

  test.each([1, 2, 3, 4])("PNG keeps a flat picture's %i channels", async (channels) => {
    const picture = fromRaster({ width: 1, height: 1, channels, samples: new Uint8Array(channels) });
    expect(await decodePicture(await encodePicture(picture, "png"))).toEqual(picture);
  });

  test("WebP at 100 keeps colours and alpha", async () => {
    const picture = await open("alpha.png");
    expect(await decodePicture(await encodePicture(picture, "webp", 100))).toEqual(picture);
  });

  test("JPEG keeps grey, and shows white where a picture is transparent", async () => {
    const clear = fromRaster({ width: 8, height: 8, channels: 2, samples: new Uint16Array(128) });
    const { grey, rgb, alpha } = await decodePicture(await encodePicture(clear, "jpeg"));
    expect({ grey, alpha, darkest: Math.min(...rgb) }).toEqual({
      grey: true,
      alpha: undefined,
      darkest: 255,
    });
  });

  test("a picture too wide for WebP is refused", async () => {
    const wide = fromRaster({ width: 20_000, height: 1, channels: 1, samples: new Uint8Array(20_000) });
    await expect(encodePicture(wide, "webp")).rejects.toThrow(/at most 16383 .* PNG/);
  });

  test("the JPEG round trip equals libjpeg's", async () => {
    expect([...(await jpegRoundTrip(await open("rgb.png"), 30)).rgb]).toEqual(expected.jpegAt30);
  });
});

function greyPng(width, height, depth, rows) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  return Buffer.concat([
    fixture("rgb.png").subarray(0, 8),
    chunk("IHDR", word(width), word(height), Buffer.from([depth, 0, 0, 0, 0])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);
}

describe("refusals", () => {
  test.each([
    ["an empty file", Buffer.alloc(0), /empty/],
    ["text", Buffer.from("BMW parts list, with prices"), /not a picture/],
    ["SVG", Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'), /not a picture/],
    ["GIF", Buffer.from("GIF89a"), /GIF format is not supported/],
    ["floating-point TIFF", fixture("float.tif"), /not supported/],
    ["signed TIFF", fixture("signed.tif"), /not supported/],
    [
      "a PNG that claims 900 megapixels",
      greyPng(30_000, 30_000, 8, Buffer.alloc(9)),
      /too many pixels: 30000×30000/,
    ],
    ["a PNG that claims a side of two million", greyPng(2e6, 2e6, 8, Buffer.alloc(9)), /too many pixels/],
    ["a PNG that unpacks to more than it claims", greyPng(2, 2, 16, Buffer.alloc(2 ** 20)), /damaged/],
  ])("%s", async (_, bytes, cause) => {
    await expect(decodePicture(bytes)).rejects.toThrow(cause);
  });

  const kinds = [
    "rgb.png",
    "deep-rgb.png",
    "rgb.jpg",
    "progressive.jpg",
    "lossy.webp",
    "rgb.bmp",
    "rgb.tif",
    "planar.tif",
  ];

  test.each(kinds)("%s, cut short", async (name) => {
    const bytes = fixture(name);
    for (const length of [20, bytes.length >> 1, bytes.length - 24]) {
      await expect(decodePicture(bytes.subarray(0, length))).rejects.toThrow(/cut short/);
    }
  });

  test("a file with any bytes changed gives a whole picture or a PictureError", async () => {
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(fc.constantFrom(...kinds), changes, async (name, changed) => {
      const bytes = fixture(name);
      for (const [at, value] of changed) bytes[at % bytes.length] = value;
      const result = await decodePicture(bytes).catch((error) => error);
      expect(result instanceof PictureError || result.rgb.length === 3 * result.width * result.height).toBe(
        true,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect((await open("rgb.png")).width).toBe(7);
  });
});
