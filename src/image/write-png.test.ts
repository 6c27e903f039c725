import { decode } from "fast-png";
import { expect, test } from "vitest";
import { noise } from "../testing/noise-pictures";
import { unpackRows } from "./packed";
import { fromRaster } from "./samples";
import { writePng } from "./write-png";

test("fast-png reads back a 16-bit picture of several stripes, and finds its checksums right", async () => {
  const [width, height, channels] = [1100, 1000, 2];
  const samples = new Uint16Array(width * height * channels).map((_, i) => 65_535 * noise(i % 4001, 1));
  const { rgb, alpha, ...facts } = fromRaster({ width, height, channels, samples });
  const packed = { ...facts, rgb: new Blob([rgb]), alpha: new Blob([alpha]) };
  const file = await writePng(packed, (rows) => unpackRows(packed, rows));
  const { data, ...shape } = decode(await file.arrayBuffer(), { checkCrc: true });
  expect(shape).toMatchObject({ width, height, channels, depth: 16 });
  expect(data.findIndex((value, i) => value !== samples[i])).toBe(-1);
});
