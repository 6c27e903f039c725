import { describe, expect, test } from "vitest";
import { jpegRoundTrip } from "../image/codec";
import { resolveProtocol } from "../metrics/protocol";
import { psnr } from "../metrics/psnr";
import { deviation, mean } from "../metrics/statistics";
import { changeRecipe } from "../recipe/parse";
import { Draws } from "../recipe/random";
import { asGrey } from "../testing/noise-pictures";
import { blurred, openContents, reduced, scene, square } from "../testing/picture-files";
import { degrade } from "./degrade";
import { addNoise } from "./noise";
import { loadPair } from "./pairs";
import { selectItems } from "./selection";

const recipe = (changes = {}) => changeRecipe({ patch: 8 }, changes);
const deep = (picture) => ({ ...picture, rgb: Uint16Array.from(picture.rgb, (value) => value * 257) });

async function firstPair(contents, changes?) {
  const data = await openContents(contents);
  return loadPair(data, selectItems(data.dataset, recipe(changes), "all").items[0], recipe(changes));
}

describe("the input of each task", () => {
  const hr = scene(1, 50);
  const trimmed = square(hr, 0, 0, 48);

  test("super-resolution crops HR to whole LR pixels, and reduces it", async () => {
    expect(await firstPair({ "a.png": hr }, { scale: 4 })).toEqual({
      name: "a",
      target: trimmed,
      input: reduced(trimmed, 4),
    });
  });

  test("an LR file is used as it is, and HR is cropped to it", async () => {
    const lr = scene(2, 24);
    expect(await firstPair({ "hr/a.png": hr, "lr/a.png": lr })).toMatchObject({ target: trimmed, input: lr });
  });

  test("restoring uses same-size pairs", async () => {
    const input = blurred(trimmed);
    const pair = await firstPair({ "sharp/a.png": trimmed, "blur/a.png": input }, { task: "restore" });
    expect(pair).toMatchObject({ target: trimmed, input });
  });

  test("JPEG compresses HR", async () => {
    const { input } = await firstPair({ "a.png": hr }, { task: "jpeg", quality: 20 });
    expect(input).toEqual(await jpegRoundTrip(hr, 20));
  });

  test("a picture's noise is the same at every scoring", async () => {
    const [a, again, b] = await Promise.all(
      ["a", "a", "b"].map((name) => firstPair({ [`${name}.png`]: hr }, { task: "denoise" })),
    );
    expect(again.input).toEqual(a.input);
    expect(b.input).not.toEqual(a.input);
  });

  test("16 bits stay 16 bits", async () => {
    const camera = { ...trimmed, rgb: Uint16Array.from(trimmed.rgb, (value, at) => value * 16 + (at % 16)) };
    expect(await firstPair({ "a.png": camera })).toMatchObject({ target: camera, input: reduced(camera, 2) });
  });

  test("bicubic sets serve any scale, and real pairs only their own", async () => {
    const pair = (folder) => ({ "HR/a.png": trimmed, [`${folder}/a.png`]: reduced(trimmed, 2) });
    expect((await firstPair(pair("LR_bicubic"), { scale: 3 })).input).toEqual(reduced(trimmed, 3));
    await expect(firstPair(pair("LR"), { scale: 3 })).rejects.toThrow(/for ×2, not ×3\. Change the scale/);
    await expect(firstPair(pair("LR"), { task: "restore" })).rejects.toThrow(/no same-size pairs/);
  });

  test("a file that changes after the import is named", async () => {
    const data = await openContents({ "a.png": hr });
    const withBytes = (bytes) =>
      loadPair({ ...data, read: async () => bytes }, data.dataset.items[0], recipe());
    await expect(withBytes(new Uint8Array())).rejects.toThrow(/a\.png: The file is empty/);
    const smaller = await (await openContents({ "a.png": scene(1, 20) })).read("a.png");
    await expect(withBytes(smaller)).rejects.toThrow(/a\.png: It has changed/);
  });
});

describe("the pictures that a recipe trains on", () => {
  const open = () =>
    openContents({
      "train/a.png": scene(1, 64),
      "train/b.png": scene(2, 30),
      "train/c.png": scene(3, 64),
      "val/d.png": scene(4, 30),
    });

  test("one smaller than the patch is named and left out, but may validate", async () => {
    const { dataset } = await open();
    const { items, skipped } = selectItems(dataset, recipe({ patch: 16 }), "train");
    expect(items.map(({ name }) => name)).toEqual(["a", "c"]);
    expect(skipped).toEqual([
      { file: "train/b.png", reason: expect.stringMatching(/30×30, smaller than the patch of 32×32/) },
    ]);
    expect(selectItems(dataset, recipe({ patch: 16 }), "validation").items).toHaveLength(1);
    expect(() => selectItems(dataset, recipe({ patch: 40 }), "train")).toThrow(/Lower the patch to 32/);
  });

  test("a fraction takes the first ones", async () => {
    const { items } = selectItems((await open()).dataset, recipe({ dataFraction: 0.67 }), "train");
    expect(items.map(({ name }) => name)).toEqual(["a", "b"]);
  });
});

describe("noise", () => {
  const grey = { width: 200, height: 200, grey: false, rgb: new Uint8Array(120_000).fill(128) };

  test.each([
    [8, grey, 1],
    [16, deep(grey), 257],
  ])("at %i bits is Gaussian, with the deviation asked for, and independent", (_, picture, level) => {
    const noise = Array.from(
      addNoise(picture, 20, new Draws(1, "test")).rgb,
      (value) => (value / level - 128) / 20,
    );
    expect(mean(noise)).toBeCloseTo(0, 1.7);
    expect(deviation(noise)).toBeCloseTo(1, 1.7);
    expect(mean(noise.map((value) => value ** 4))).toBeCloseTo(3, 0.7);
    for (const lag of [1, 2, 3, 600]) {
      expect(mean(noise.slice(lag).map((value, at) => value * noise[at]))).toBeCloseTo(0, 1.7);
    }
  });
});

describe("the real-world degradation", () => {
  const realistic = recipe({ degradation: "realistic" });
  const hr = scene(1);
  const draw = (picture, seed) => degrade(picture, realistic, new Draws(seed, "test"));

  test("varies from mild to strong, and follows from its draws", async () => {
    const rules = resolveProtocol("usual", { task: "denoise", scale: 1 });
    const inputs = await Promise.all(Array.from({ length: 40 }, (_, seed) => draw(hr, seed)));
    const decibels = inputs.map((input) => psnr(input, reduced(hr, 2), rules)).sort((a, b) => a - b);
    expect(decibels[0]).toBeGreaterThan(20);
    expect(decibels[36] - decibels[3]).toBeGreaterThan(4);
    expect(await draw(hr, 7)).toEqual(inputs[7]);
  });

  test("moves nothing: the mean of many draws is symmetric about a symmetric picture", async () => {
    const spot = {
      ...hr,
      rgb: hr.rgb.map((_, at) =>
        Math.hypot((Math.floor(at / 3) % 48) - 23.5, Math.floor(at / 144) - 23.5) < 9 ? 200 : 60,
      ),
    };
    const centre = { across: 0, down: 0, mass: 0 };
    for (let seed = 0; seed < 40; seed++) {
      for (const [at, value] of square(await draw(spot, seed), 4, 4, 16).rgb.entries()) {
        centre.across += (value - 60) * (Math.floor(at / 3) % 16);
        centre.down += (value - 60) * Math.floor(at / 48);
        centre.mass += value - 60;
      }
    }
    expect(centre.across / centre.mass).toBeCloseTo(7.5, 1);
    expect(centre.down / centre.mass).toBeCloseTo(7.5, 1);
  });

  test("keeps grey pictures grey", async () => {
    for (let seed = 0; seed < 8; seed++) {
      const input = await draw(asGrey(hr), seed);
      expect(input).toEqual(asGrey(input));
    }
  });
});
