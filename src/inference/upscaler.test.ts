import { afterAll, describe, expect, test, vi } from "vitest";
import { OutOfMemoryError } from "../compute/engine";
import { fromFloats } from "../image/floats";
import { orient } from "../image/geometry";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { toDepthOf } from "../image/samples";
import { psnr } from "../metrics/psnr";
import { unfoldModel } from "../models/fold";
import { listParameters, outputsOf } from "../models/parameters";
import { buildNetwork, makeSpec } from "../models/registry";
import { backends, openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import {
  largestDifference,
  smallModel,
  smallSettings,
  wholePass,
  withFewShapes,
} from "../testing/small-models";
import { initialWeights } from "../weights/initial";
import { Upscaler } from "./upscaler";

const engine = await openTestEngine("wasm");
const fewShapes = withFewShapes(engine);
afterAll(() => engine.dispose());

const times = ({ width, height }, scale) => ({ width: width * scale, height: height * scale });
const meanOfColours = (rgb) =>
  Float32Array.from({ length: rgb.length / 3 }, (_, i) => (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3);

/** Noise that darkens to the left, so that no tile's mean is the picture's. */
function fading(width, height) {
  const picture = noisePicture(width, height);
  return { ...picture, rgb: picture.rgb.map((value, index) => (value * ((index / 3) % width)) / width) };
}

async function using(upscaler, work) {
  try {
    return await work(upscaler);
  } finally {
    upscaler.dispose();
  }
}

const upscale = async (model, picture, options, on = engine) =>
  (await using(new Upscaler(on, model, options), (upscaler) => upscaler.upscale(picture, options))).picture;

/** The largest difference from one whole pass, before clipping and rounding could hide it. */
async function seam(on, model, picture, tile) {
  const size = times(picture, model.spec.scale);
  const { image } = await using(new Upscaler(on, model, { tile }), (upscaler) =>
    upscaler.render(picture, size, { pictures: [], planes: ["image"] }),
  );
  const whole = await wholePass(engine, model, enlargeNearest(picture, model.spec.scale));
  return largestDifference(image.values, meanOfColours(whole));
}

describe("tiled against whole", () => {
  test.each(Object.keys(smallSettings))("%s is exact", async (name) => {
    const long = ["carn-m", "rrdb", "eudc"].includes(name) ? 92 : 44;
    expect(await seam(engine, smallModel(name, 2), noisePicture(long, 10), 12)).toBeLessThan(2e-5);
  });

  test.each(Object.keys(smallSettings))(
    "%s is exact in a window that overhangs the picture",
    async (name) => {
      expect(await seam(fewShapes, smallModel(name, 4), noisePicture(7, 5))).toBeLessThan(2e-5);
    },
  );

  test.each([1, 3, 4])("at ×%i, with tiles in both directions", async (scale) => {
    const model = smallModel("edsr-baseline", scale);
    for (const on of [engine, fewShapes])
      expect(await seam(on, model, noisePicture(37, 29), 9)).toBeLessThan(2e-5);
  });

  test("RCAN's tiles share the whole picture's attention, in any window and at any input size", async () => {
    const [model, picture] = [smallModel("rcan", 2), fading(70, 9)];
    for (const on of [engine, fewShapes]) expect(await seam(on, model, picture, 12)).toBeLessThan(2e-5);
    const enlarged = enlargeNearest(picture, 2);
    const restored = await using(new Upscaler(engine, model, { tile: 12 }), ({ restore }) =>
      restore(enlarged, enlarged),
    );
    expect(largestDifference(restored.rgb, (await upscale(model, picture)).rgb)).toBeLessThanOrEqual(1);
  });

  test.each([
    ["rcan", { groups: 10, blocks: 20 }],
    ["rrdb", { blocks: 23 }],
  ])("%s at its full depth, which sees past the overlap, stays above 50 dB", async (name, depth) => {
    const spec = makeSpec(name, { scale: 4, entry: "lr", settings: { ...smallSettings[name], ...depth } });
    const model = { spec, weights: initialWeights(listParameters(outputsOf(buildNetwork(spec))), 1) };
    const picture = fading(112, 4);
    const whole = fromFloats(await wholePass(engine, model, picture), times(picture, 4), picture);
    const tiled = await upscale(model, picture, { tile: 24 });
    expect(psnr(tiled, whole, { channels: "rgb", border: 0 })).toBeGreaterThan(50);
  });

  test.each(backends)("on %s, in tiles and in an overhanging window", async (backend) => {
    const on = backend === "wasm" ? engine : await openTestEngine(backend);
    expect(await seam(on, smallModel("edsr-baseline", 2), noisePicture(30, 9), 6)).toBeLessThan(1e-4);
    if (on !== engine) await on.dispose();
  });
});

describe("ways in", () => {
  const lr = noisePicture(12, 9);
  const size = times(lr, 4);
  test.each([
    ["a nearest model, LR input", "nearest", lr, enlargeNearest(lr, 4)],
    ["a bicubic model, LR input", "bicubic", lr, resizeBicubic(lr, size)],
    ["an unseen scale", "nearest", enlargeNearest(lr, 2), enlargeNearest(lr, 4)],
    ["a scale that is not whole", "nearest", noisePicture(20, 15), resizeBicubic(noisePicture(20, 15), size)],
    ["an LR-input model, HR input", "lr", noisePicture(48, 36), noisePicture(48, 36)],
  ])("%s", async (_, entry, input, entering) => {
    const model = smallModel("compact-s", 4, entry);
    const restored = await using(new Upscaler(engine, model, { tile: 5 }), ({ restore }) =>
      restore(input, size),
    );
    const whole = fromFloats(await wholePass(engine, unfoldModel(model), entering), size, lr);
    expect(largestDifference(restored.rgb, whole.rgb)).toBeLessThanOrEqual(1);
  });

  test.each(["compact-s", "rrdb"])("%s takes 1×1 and odd sizes, small and full-size", async (name) => {
    await using(new Upscaler(engine, smallModel(name, 2)), async (upscaler) => {
      for (const picture of [noisePicture(1, 1), noisePicture(7, 3)]) {
        expect((await upscaler.upscale(picture)).picture).toMatchObject(times(picture, 2));
        expect((await upscaler.restore(picture, picture)).rgb).toHaveLength(picture.rgb.length);
      }
    });
  });
});

describe("kinds of picture", () => {
  const model = smallModel("compact-s", 2);

  test("16 bits stay 16 bits, and grey stays grey", async () => {
    const eight = { ...noisePicture(8, 8), grey: true };
    eight.rgb = eight.rgb.map((_, i) => eight.rgb[i - (i % 3)]);
    const deep = await upscale(model, { ...eight, rgb: toDepthOf(eight.rgb, new Uint16Array()) });
    expect(deep.grey).toBe(true);
    expect(deep.rgb.every((value, i) => value === deep.rgb[i - (i % 3)])).toBe(true);
    expect(deep.rgb.some((value) => value % 257 !== 0)).toBe(true);
    const shallow = await upscale(model, eight);
    expect(largestDifference(toDepthOf(deep.rgb, shallow.rgb), shallow.rgb)).toBeLessThanOrEqual(1);
  });

  test("the black behind transparent pixels leaves no fringe", async () => {
    const orange = {
      width: 20,
      height: 20,
      grey: false,
      rgb: new Uint8Array(1200).map((_, i) => [250, 150, 30][i % 3]),
    };
    const alpha = new Uint8Array(400).map((_, i) => (Math.hypot((i % 20) - 10, i / 20 - 10) < 6 ? 255 : 0));
    const cutOut = {
      ...orange,
      alpha,
      rgb: orange.rgb.map((value, i) => (alpha[Math.floor(i / 3)] ? value : 0)),
    };
    const result = await upscale(model, cutOut);
    expect(result.rgb).toEqual((await upscale(model, orange)).rgb);
    expect(result.alpha).toEqual(resizeBicubic(cutOut, result).alpha);
  });

  test("the self-ensemble is the mean over the eight orientations", async () => {
    const picture = noisePicture(11, 7);
    const gentle = { ...picture, rgb: picture.rgb.map((value) => 96 + value / 4) };
    const mean = new Float32Array(4 * picture.rgb.length);
    for (const [orientation, inverse] of [1, 2, 3, 4, 5, 8, 7, 6].map((back, index) => [index + 1, back])) {
      const { rgb } = orient(await upscale(model, orient(gentle, orientation)), inverse);
      for (const [index, value] of rgb.entries()) mean[index] += value / 8;
    }
    const ensemble = await upscale(model, gentle, { selfEnsemble: true, tile: 4 });
    expect(largestDifference(ensemble.rgb, mean)).toBeLessThanOrEqual(1);
  });

  test("each of EU-DC's outputs can be drawn", async () => {
    const [eudc, picture] = [smallModel("eudc", 2), noisePicture(6, 5)];
    const size = times(picture, 2);
    const { hard, hardMask, gate } = await using(new Upscaler(engine, eudc), (upscaler) =>
      upscaler.render(picture, size, { pictures: ["hard"], planes: ["hardMask", "gate"] }),
    );
    const whole = (output) => wholePass(engine, eudc, enlargeNearest(picture, 2), { output });
    expect(
      largestDifference(hard.rgb, fromFloats(await whole("hard"), size, picture).rgb),
    ).toBeLessThanOrEqual(1);
    expect(largestDifference(hardMask.values, meanOfColours(await whole("hardMask")))).toBeLessThan(1e-5);
    expect(gate.values[3 * size.width + 5]).toBeCloseTo((await whole("gate"))[picture.width + 2], 5);
  });
});

describe("resources", () => {
  const model = smallModel("compact-s", 2);

  test("100 sizes share a few programs, and memory stays bounded and is given back", async () => {
    const before = engine.memory();
    const compile = vi.fn(engine.compile);
    for (const on of [{ ...fewShapes, compile }, engine]) {
      await using(new Upscaler(on, model), async (upscaler) => {
        const tensors = [];
        for (let index = 0; index < 100; index++) {
          await upscaler.upscale(noisePicture(5 + (index % 10) * 4, 3 + Math.floor(index / 10) * 3));
          tensors.push(engine.memory().tensors);
        }
        expect(tensors[99]).toBeLessThanOrEqual(Math.max(...tensors.slice(0, 90)));
      });
    }
    expect(compile.mock.calls.length).toBeLessThanOrEqual(6);
    expect(engine.memory()).toEqual(before);
  });

  test("new weights need no compiling, and apply to the calls made after them", async () => {
    const [other, picture] = [smallModel("compact-s", 2, "nearest", 2), noisePicture(9, 9)];
    const compile = vi.fn(engine.compile);
    const results = await using(new Upscaler({ ...engine, compile }, model), (upscaler) => {
      const first = upscaler.upscale(picture);
      upscaler.setWeights(other.weights);
      return Promise.all([first, upscaler.upscale(picture)]);
    });
    expect(results).toEqual([
      { picture: await upscale(model, picture) },
      { picture: await upscale(other, picture) },
    ]);
    expect(compile).toHaveBeenCalledOnce();
  });

  test("tiles shrink until they fit the device", async () => {
    const allocate = (length) => {
      if (length > 30_000) throw new OutOfMemoryError("Full.");
      return engine.allocate(length);
    };
    expect(await seam({ ...engine, allocate }, model, noisePicture(70, 60))).toBeLessThan(2e-5);
  });

  test("progress rises to 1, and a cancelled upscaler works again", async () => {
    await using(new Upscaler(engine, smallModel("edsr-baseline", 2), { tile: 8 }), async (upscaler) => {
      const [picture, reports, cancel] = [noisePicture(40, 30), [], new AbortController()];
      const cancelled = upscaler.upscale(picture, {
        signal: cancel.signal,
        onProgress: () => cancel.abort(),
      });
      await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
      await upscaler.upscale(picture, { onProgress: (done) => reports.push(done) });
      expect(reports).toEqual(reports.toSorted((a, b) => a - b));
      expect(reports.at(-1)).toBeCloseTo(1, 9);
    });
  });
});

test("refuses a huge result at once, a bad tile, and output that is not finite", async () => {
  const model = smallModel("compact-s", 4);
  await expect(upscale(model, { ...noisePicture(1, 1), width: 5000, height: 4000 })).rejects.toThrow(
    /20000×16000 pixels, and the limit is 200 megapixels/,
  );
  expect(() => new Upscaler(engine, model, { tile: 0 })).toThrow(/whole number/);
  model.weights.get("body.6.bias").values[0] = Number.NaN;
  await expect(upscale(model, noisePicture(4, 4))).rejects.toThrow(/not finite/);
});
