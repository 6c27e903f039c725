import { describe, expect, test } from "vitest";
import { activationsOf, bodyFilters, flopsOf, reachOf, sideMultipleOf, sizesOf } from "./analysis";
import { buildDiscriminator } from "./discriminator";
import { countParameters, outputsOf } from "./parameters";
import { buildNetwork, makeSpec, modelNames, scales } from "./registry";

const networkOf = (name, scale, entry = "lr", settings = {}) =>
  buildNetwork(makeSpec(name, { scale, entry, settings }));
const imageOf = (...spec) => [networkOf(...spec).outputs.image];

describe("parameter counts", () => {
  test.each([
    ["srcnn", 69_251, 69_251],
    ["carn", 1_111_875, 964_163],
    ["carn-m", 294_147, 257_027],
    ["edsr-baseline", 1_517_571, 1_369_859],
    ["edsr", 43_089_923, 40_729_603],
    ["rcan", 15_592_355, 15_444_643],
    ["rdn", 22_271_107, 22_123_395],
    ["rrdb", 16_697_987, 16_703_171],
    ["compact", 621_424, 600_652],
  ])("%s has %i at ×4 and %i at ×2", (name, ...counts) => {
    expect([4, 2].map((scale) => countParameters(imageOf(name, scale)))).toEqual(counts);
  });

  test.each([
    ["srcnn", 69_251],
    ["carn", 1_137_795],
    ["edsr-baseline", 1_543_491],
    ["edsr", 43_193_603],
    ["rcan", 15_618_275],
    ["eudc", 15_306_316],
  ])("%s has %i at ×4 in CutBlur's frame", (name, count) => {
    expect(countParameters(imageOf(name, 4, "nearest"))).toBe(count);
  });

  test("EU-DC has 15,280,396 without its gate", () => {
    expect(countParameters(imageOf("eudc", 4))).toBe(15_280_396);
  });

  test("the discriminator has 14,499,401", () => {
    expect(countParameters(outputsOf(buildDiscriminator(128)))).toBe(14_499_401);
  });
});

test.each(modelNames)("%s gives an RGB picture of the right size at every scale", (name) => {
  for (const scale of scales) {
    const sizeFrom = (entry, factor) => {
      const [image] = imageOf(name, scale, entry);
      return {
        ...sizesOf([image], { width: 8 * factor, height: 4 * factor }).get(image),
        colours: image.channels,
      };
    };
    const expected = { width: 8 * scale, height: 4 * scale, colours: 3 };
    expect([sizeFrom("lr", 1), sizeFrom("nearest", scale)]).toEqual([expected, expected]);
  }
});

test.each([
  ["swinir", 2, {}, /no network "swinir".*compact-s/],
  ["edsr", 8, {}, /works at ×1, ×2, ×3, ×4, not at ×8/],
  ["edsr", 2, { depth: 3 }, /no setting "depth".*channels, blocks/],
  ["edsr", 2, { blocks: 1.5 }, /"blocks" of edsr must be a whole number from 1 to 128, not 1.5/],
  ["edsr", 2, { residualScale: Number.NaN }, /must be a number from 0.01 to 1, not NaN/],
])("%s ×%i with %o is refused", (name, scale, settings, message) => {
  expect(() => networkOf(name, scale, "lr", settings)).toThrow(message);
});

describe("analysis", () => {
  const size = { width: 10, height: 10 };

  test("SRCNN costs one multiply-add for each filter value and pixel", () => {
    expect(flopsOf(imageOf("srcnn", 1), size)).toBe(2 * 100 * (69_251 - 64 - 32 - 3));
    expect(activationsOf(imageOf("srcnn", 1), size).largest).toBe(100 * 64);
  });

  test("the reach is in the input's pixels, and a global mean makes it unbounded", () => {
    expect(reachOf(imageOf("compact-s", 4))).toEqual({ radius: 10, bounded: true });
    expect(reachOf(imageOf("compact-s", 4, "nearest"))).toEqual({ radius: 40, bounded: true });
    expect(reachOf(imageOf("rcan", 4)).bounded).toBe(false);
  });

  test("each unshuffle asks for sides that it divides", () => {
    const networks = [networkOf("rrdb", 4), networkOf("rrdb", 2), networkOf("rrdb", 2, "nearest")];
    expect(networks.map(sideMultipleOf)).toEqual([1, 2, 4]);
  });

  test("the body leaves out the first and the last filter", () => {
    expect(bodyFilters(networkOf("compact-s", 2, "nearest", { convs: 2 }))).toEqual([
      "body.2.weight",
      "body.4.weight",
    ]);
  });
});
