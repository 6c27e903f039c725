import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Upscaler } from "../../src/inference/upscaler";
import { openTestEngine } from "../../src/testing/engines";
import { reduced, scene, zipOf } from "../../src/testing/picture-files";
import { largestDifference, smallModel } from "../../src/testing/small-models";
import { importModel } from "../../src/weights/import";
import { encodeModel } from "../../src/weights/model-file";
import { workspace } from "./workspace";

const cli = await workspace();
const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());
const model = smallModel("compact-s", 2);
const picture = scene(1, 21, 15);
await cli.write({
  "model.safetensors": encodeModel(model),
  "eudc.safetensors": encodeModel(smallModel("eudc-s", 2)),
  "one.png": picture,
});
const upscale = "upscale --weights model.safetensors";

test("upscale gives the engine's picture, and replaces a result only when asked", async () => {
  await cli.write({ "large.png": "earlier work" });
  expect(await cli.refusal(`${upscale} one.png --out large.png`)).toMatch(/exists already.*--overwrite/);
  expect(cli.text("large.png")).toBe("earlier work");
  const { files } = await cli.json(`${upscale} one.png --out large.png --overwrite --tile 8 --self-ensemble`);
  const expected = await new Upscaler(engine, model).upscale(picture, { selfEnsemble: true });
  expect(files).toEqual(["large.png"]);
  expect(largestDifference((await cli.picture("large.png")).rgb, expected.picture.rgb)).toBeLessThanOrEqual(
    1,
  );
});

test("a batch outlives a bad file, keeps folders and twins apart, and never replaces an input", async () => {
  await cli.write({
    "mixed/a.jpg": picture,
    "mixed/a.png": picture,
    "mixed/broken.png": "no picture",
    "mixed/deep/é $(b).png": picture,
    "mixed/kept.webp": picture,
    "mixed/notes.txt": "not a fault",
  });
  const input = readFileSync(cli.at("mixed/kept.webp"));
  const { status, stdout } = await cli.start(`${upscale} mixed --out mixed --format webp --overwrite --json`)
    .ended;
  const { files, problems, error } = JSON.parse(stdout);
  expect(files).toEqual(["mixed/a.webp", "mixed/a-2.webp", "mixed/deep/é $(b).webp"]);
  expect(problems.map(({ file }) => file)).toEqual([
    "mixed/broken.png",
    "mixed/kept.webp",
    "mixed/notes.txt",
  ]);
  expect([status, error]).toEqual([1, expect.stringMatching(/^2 of 5 pictures failed/)]);
  expect(readFileSync(cli.at("mixed/kept.webp"))).toEqual(input);
  expect(await cli.picture(files[2])).toMatchObject({ width: 42, height: 30 });
});

test("no name in a zip leaves the output folder or drives the terminal", async () => {
  const names = ["../up.png", "a/../../../deep.png", "..\\back.png", "\u001b[2Jclear.png"];
  await cli.write({ "odd.zip": await zipOf(Object.fromEntries(names.map((name) => [name, picture]))) });
  const before = cli.filesIn(".");
  const { stdout, stderr } = await cli.start(`${upscale} odd.zip --out a/b/c/out`).ended;
  const made = cli.filesIn(".").filter((name) => !before.includes(name));
  expect(made).toEqual(
    ["_[2Jclear.png", "a/deep.png", "back.png", "up.png"].map((name) => `a/b/c/out/${name}`),
  );
  expect(stdout + stderr).not.toContain("\u001b");
});

test("--adaptive reports the share of tiles that it skipped", async () => {
  const { skippedShare } = await cli.json(
    "upscale one.png --weights eudc.safetensors --adaptive --out adaptive",
  );
  const expected = await new Upscaler(engine, smallModel("eudc-s", 2)).upscale(picture, { adaptive: true });
  expect(skippedShare).toBe(expected.skippedShare);
});

test("uncertainty writes grey maps that agree with its figures", async () => {
  const { threshold, hardShare } = await cli.json(
    "uncertainty one.png --weights model.safetensors --passes 4 --out maps",
  );
  const [eum, hard, sr] = await Promise.all(
    ["eum", "hard", "sr"].map((name) => cli.picture(`maps/${name}.png`)),
  );
  expect([eum, hard, sr]).toMatchObject([true, true, false].map((grey) => ({ width: 42, height: 30, grey })));
  expect(hard.rgb).toEqual(eum.rgb.map((level) => (level > threshold ? 255 : 0)));
  expect(hard.rgb.filter(Boolean).length / hard.rgb.length).toBeCloseTo(hardShare, 9);
  expect(hardShare).toBeGreaterThan(0);
});

test("score pairs by name, removes no border, and spells an infinite PSNR", async () => {
  const flat = (level) => ({
    width: 16,
    height: 16,
    grey: true,
    rgb: new Uint8Array(16 * 16 * 3).fill(level),
  });
  await cli.write({
    "truth/Same.png": flat(100),
    "truth/off.png": flat(100),
    "made/same.png": flat(100),
    "made/off.png": flat(110),
    "made/alone.png": flat(0),
  });
  const { images, mean, protocol, problems } = await cli.json("score made --reference truth");
  expect(images).toMatchObject([
    { name: "off", psnr: expect.closeTo(20 * Math.log10(255 / 10), 4) },
    { name: "same", psnr: "inf", ssim: 1 },
  ]);
  expect([mean.psnr, protocol, problems[0].file]).toEqual(["inf", "Grey, no border", "made/alone.png"]);
});

test("score names a picture of another size and a reference without one, and scores the rest", async () => {
  await cli.write({
    "results/a.png": scene(1),
    "results/b.png": scene(2),
    "originals/a.png": scene(1, 50),
    "originals/b.png": scene(2),
    "originals/c.png": scene(3),
  });
  expect(await cli.json("score results --reference originals")).toMatchObject({
    images: [{ name: "b" }],
    problems: [
      { file: "originals/c.png", reason: expect.stringMatching(/No picture/) },
      { file: "results/a.png", reason: expect.stringMatching(/48×48.*50×50/) },
    ],
  });
});

test("a layout may be meant for any one of a command's sets", async () => {
  const twins = [1, 2].flatMap((seed) => [
    [`twins/A/${seed}.png`, scene(seed, 96)],
    [`twins/B/${seed}.png`, reduced(scene(seed, 96), 4)],
  ]);
  await cli.write({ ...Object.fromEntries(twins), "own/a.png": scene(3) });
  const train = "train --data own --scale 4 --steps 1 --batch 1 --patch 8 --out run --val";
  await cli.json(`${train} twins --layout B`);
  const { results } = await cli.json("eval --weights bicubic --scale 4 --data own --data twins --layout B");
  expect(results).toHaveLength(2);
});

test("export writes the file that is named, or fills a folder", async () => {
  const from = "export --weights model.safetensors --format";
  const [{ files }, tfjs] = await Promise.all([
    cli.json(`${from} chainner --out bare.safetensors`),
    cli.json(`${from} tfjs --out web`),
  ]);
  expect((await importModel(readFileSync(cli.at(files[0])), "bare")).spec).toMatchObject({
    scale: 2,
    entry: "lr",
  });
  expect(tfjs.files).toEqual(["web/model.json", "web/model.bin"]);
  expect(JSON.parse(cli.text("web/model.json")).weightsManifest[0].paths).toEqual(["model.bin"]);
  expect(await cli.refusal(`${from} chainner --out model.safetensors --overwrite`)).toMatch(/is an input/);
});
