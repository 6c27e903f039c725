import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { residualMap } from "../../src/metrics/residual";
import { mean } from "../../src/metrics/statistics";
import { dataPath } from "./data";
import { readPicture } from "./pictures";

const suite = readdirSync(dataPath("formats/pngsuite")).filter((name) => name.endsWith(".png"));
const readSuite = (name) => readPicture("formats/pngsuite", name);

// A name in PngSuite ends with the colour type and the depth, as in basn0g16.png.
test.each(suite.filter((name) => /\d[gcpa]\d\d\.png$/.test(name)))(
  "%s has its kind and depth",
  async (name) => {
    const [, type, bits] = name.match(/(\d)[gcpa](\d\d)\.png$/);
    const { rgb, alpha, grey } = await readSuite(name);
    expect(rgb.BYTES_PER_ELEMENT).toBe(bits === "16" ? 2 : 1);
    if (type !== "3") expect(grey).toBe(type === "0" || type === "4");
    if (type === "4" || type === "6" || name.startsWith("tb")) expect(alpha).toContain(0);
  },
);

test.each(suite.filter((name) => /^(bas|s\d\d)i/.test(name)))(
  "%s equals its twin without interlacing",
  async (name) => {
    expect(await readSuite(name)).toEqual(await readSuite(`${name.slice(0, 3)}n${name.slice(4)}`));
  },
);

test.each([0, 2, 3, 4, 5, 6, 7, 8])("EXIF orientation %i comes out upright", async (orientation) => {
  const [upright, turned] = await Promise.all(
    [1, orientation].map((n) => readPicture(`formats/exif/Landscape_${n}.jpg`)),
  );
  // The files show the same scene, each with its own numeral in the middle.
  expect(mean(residualMap(turned, upright).values)).toBeLessThan(5);
});
