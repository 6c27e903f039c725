import { afterAll, expect, test } from "vitest";
import { crop } from "../image/geometry";
import { openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import { largestDifference, smallModel, withFewShapes } from "../testing/small-models";
import { areaOf } from "./tiles";
import { Upscaler } from "./upscaler";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

/** An EU-DC whose gate finds red hard, and black easy. Its hard branch sees no farther than a tile's context. */
function redIsHard() {
  const model = smallModel("eudc-s", 2, "lr", 1, { hardBlocks: 1 });
  for (const layer of ["head", "body.0", "gate.0", "gate.1"]) {
    const { shape, values } = model.weights.get(`${layer}.weight`);
    const perOutput = values.length / shape[0];
    values.fill(0, 0, layer === "gate.1" ? undefined : perOutput);
    values[(shape[2] * shape[3]) >> 1] = layer === "gate.1" ? 200 : 1;
    model.weights.get(`${layer}.bias`).values[0] = layer === "gate.1" ? -20 : 0;
  }
  return model;
}

/** Noise, with red only where `isRed` says. */
function pictureWith(isRed) {
  const picture = noisePicture(150, 70);
  for (let pixel = 0; pixel < 150 * 70; pixel++) {
    picture.rgb[3 * pixel] = isRed(pixel % 150, Math.floor(pixel / 150)) ? 200 : 0;
  }
  return picture;
}

async function results(picture, on = engine) {
  const upscaler = new Upscaler(on, redIsHard());
  const adaptive = await upscaler.upscale(picture, { adaptive: true });
  const both = await upscaler.render(picture, adaptive.picture, { pictures: ["image", "easy"], planes: [] });
  upscaler.dispose();
  return { ...adaptive, ...both };
}

test.each([
  ["any shape", engine],
  ["few shapes", withFewShapes(engine)],
])("where all is hard, the result is the full network's, with windows of %s", async (_, on) => {
  const { picture, image, skippedShare } = await results(
    pictureWith(() => true),
    on,
  );
  expect(skippedShare).toBe(0);
  expect(largestDifference(picture.rgb, image.rgb)).toBeLessThanOrEqual(1);
});

test("where all is easy, the result is the easy branch's, and the skipped tiles cover it", async () => {
  const { picture, easy, skipped, skippedShare } = await results(pictureWith(() => false));
  expect(skippedShare).toBe(1);
  expect(skipped.reduce((sum, box) => sum + areaOf(box), 0)).toBe(areaOf(picture));
  expect(largestDifference(picture.rgb, easy.rgb)).toBeLessThanOrEqual(1);
});

test("a hard region gets the full network, and fades into the easy branch around it", async () => {
  const { picture, image, easy } = await results(pictureWith((x) => x < 64));
  const columns = (of, left, width) => crop(of, { left, top: 0, width, height: 140 }).rgb;
  const gap = (to, left, width = 1) =>
    largestDifference(columns(picture, left, width), columns(to, left, width));
  expect(gap(image, 0, 128)).toBeLessThanOrEqual(1);
  expect(gap(easy, 132, 168)).toBeLessThanOrEqual(1);
  expect(gap(image, 128)).toBeLessThan(gap(easy, 128) / 2);
  expect(gap(easy, 131)).toBeLessThan(gap(image, 131) / 2);
});

test("refuses a network without a gate, and the self-ensemble", async () => {
  const upscaler = new Upscaler(engine, smallModel("compact-s", 2));
  const ask = (options) => upscaler.upscale(noisePicture(4, 4), { adaptive: true, ...options });
  await expect(ask({})).rejects.toThrow(/Use an EU-DC model/);
  await expect(ask({ selfEnsemble: true })).rejects.toThrow(/Choose one/);
  upscaler.dispose();
});
