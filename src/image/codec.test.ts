import { readFileSync } from "node:fs";
import { crc32, deflateSync, inflateSync } from "node:zlib";
import { CompressionMethod } from "@imagemagick/magick-wasm";
import fc from "fast-check";
import { fromArrayBuffer } from "geotiff";
import { describe, expect, test } from "vitest";
import { scene } from "../testing/picture-files";
import { decodePicture, encodePicture, jpegRoundTrip } from "./codec";
import { provideNodeCodec } from "./codec-node";
import { PictureError } from "./formats";
import { orient } from "./geometry";
import { importRaster, withImage } from "./magick";
import { withoutIdleText } from "./png-chunks";
import { fromRaster, toRaster } from "./samples";
import { unpackBlock } from "./tiff-blocks";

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

const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
function chunk(type, ...parts) {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
}

const greyPng = (width, height, depth, rows) =>
  Buffer.concat([
    fixture("rgb.png").subarray(0, 8),
    chunk("IHDR", word(width), word(height), Buffer.from([depth, 0, 0, 0, 0])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);

/** 16 bits, big-endian, in one strip. */
function greyTiff(width, height, compression, strip) {
  const tags = { 256: width, 257: height, 258: 16, 259: compression, 262: 1, 273: 98, 279: strip.length };
  const entries = Object.entries(tags).flatMap(([tag, value]) => [Number(tag) * 2 ** 16 + 4, 1, value]);
  return Buffer.concat([Buffer.from("4d4d002a000000080007", "hex"), ...[...entries, 0].map(word), strip]);
}

describe("what would unpack to far more than the picture", () => {
  const packedChunk = (type, keyword, packed) => chunk(type, Buffer.from(`${keyword}\0\0`), packed);
  const afterHeader = (png, ...chunks) => Buffer.concat([png.subarray(0, 33), ...chunks, png.subarray(33)]);

  test("a 16-bit PNG's profile is not unpacked a second time", async () => {
    // Any attempt to unpack this one fails.
    const png = afterHeader(fixture("deep-rgb.png"), packedChunk("iCCP", "k", Buffer.alloc(200, 255)));
    expect(await decodePicture(png)).toEqual(await open("deep-rgb.png"));
  });

  test("a PNG's packed text is passed over, but for one orientation and one profile", async () => {
    const raw = (name, bytes) => {
      const text = `\n${name}\n${bytes.length}\n${bytes.toString("hex")}\n`;
      return packedChunk("zTXt", `Raw profile type ${name}`, deflateSync(text));
    };
    const adobe = fixture("adobe-rgb.png");
    const start = adobe.indexOf("iCCP") - 4;
    const end = start + 12 + adobe.readUInt32BE(start);
    const profile = raw("icc", inflateSync(adobe.subarray(adobe.indexOf(0, start + 8) + 2, end - 4)));
    const exif = raw(
      "exif",
      Buffer.from("4578696600004d4d002a00000008000101120003000000010006000000000000", "hex"),
    );
    const bare = Buffer.concat([adobe.subarray(0, start), adobe.subarray(end)]);
    const png = afterHeader(
      bare,
      packedChunk("zTXt", "k", deflateSync(Buffer.alloc(7e6))),
      profile,
      exif,
      exif,
    );
    expect(Buffer.from(withoutIdleText(png))).toEqual(afterHeader(bare, profile, exif));
    expect(await decodePicture(png)).toEqual(orient(await decodePicture(adobe), 6));
  });

  // After the clear code and a 7, each code stands for one more 7 than the last.
  const lzwCodes = [256, 7, ...Array.from({ length: 246 }, (_, index) => 258 + index)];
  const lzwBits = lzwCodes.map((code) => code.toString(2).padStart(9, "0")).join("");
  test.each([
    ["no compression", 1, Buffer.alloc(1e4, 7)],
    ["LZW", 5, Buffer.from(lzwBits.match(/.{8}/g).map((bits) => Number.parseInt(bits, 2)))],
    ["Deflate", 8, deflateSync(Buffer.alloc(1e7, 7))],
    ["PackBits", 32773, Buffer.alloc(1e4, Buffer.from([1, 7, 7, 131, 7]))],
  ])("a TIFF strip with %s ends where its rows do", async (_, compression, strip) => {
    const block = await unpackBlock(compression, strip, 128);
    expect(new Uint8Array(block)).toEqual(new Uint8Array(128).fill(7));
    const { rgb } = await decodePicture(greyTiff(8, 8, compression, strip));
    expect(rgb).toEqual(new Uint16Array(8 * 8 * 3).fill(0x0707));
  });

  test.each(["LZW", "RLE", "Zip"])("%s, as libtiff packs it, unpacks to the same bytes", async (method) => {
    const { rgb, width, height } = scene(1, 96);
    const samples = rgb.map((level) => level & 0xf0);
    const tiff = withImage((image) => {
      importRaster(image, { samples, width, height, channels: 3 });
      image.settings.compression = CompressionMethod[method];
      image.settings.setDefine("tiff:predictor", "1");
      return image.write("TIFF", (bytes) => new Uint8Array(bytes));
    });
    const { fileDirectory } = await (await fromArrayBuffer(tiff.buffer)).getImage();
    const [compression, [start]] = await Promise.all(
      ["Compression", "StripOffsets"].map((tag) => fileDirectory.loadValue(tag)),
    );
    expect(compression).not.toBe(1);
    expect(new Uint8Array(await unpackBlock(compression, tiff.subarray(start), samples.length))).toEqual(
      samples,
    );
  });
});

describe("refusals", () => {
  test.each([
    ["an empty file", Buffer.alloc(0), /empty/],
    ["text", Buffer.from("BMW parts list, with prices"), /not a picture/],
    ["SVG", Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'), /not a picture/],
    ["GIF", Buffer.from("GIF89a"), /GIF format is not supported/],
    ["floating-point TIFF", fixture("float.tif"), /not supported/],
    ["Zstandard in TIFF", greyTiff(2, 2, 50000, Buffer.alloc(8)), /ZSTD compression is not supported/],
    ["LZMA in TIFF", greyTiff(2, 2, 34925, Buffer.alloc(8)), /LZMA compression is not supported/],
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
