import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { decode, encode } from "fast-png";
import { noisePicture } from "../../src/testing/noise-pictures";
import { smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { downloadOf, drop, expect, expectAccessible, openStudio, test } from "./studio";
import { loseDevice } from "./training";

const fixture = (name) => readFileSync(new URL(`../../src/image/fixtures/${name}`, import.meta.url));
/** What Pillow reads from each fixture. */
const pillow = JSON.parse(fixture("expected.json").toString()).files;

const noisePng = (width, height) =>
  encode({ width, height, channels: 3, data: noisePicture(width, height).rgb });
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });

async function openWith(page: Page, model, backend?: "webgpu") {
  await openStudio(page, "models", backend);
  await drop(page, { "mine.safetensors": encodeModel(model) });
  await expect(page.getByRole("heading", { name: "mine" })).toBeVisible();
  await button(page, "Upscale with it").click();
  await expect(page.getByRole("heading", { name: "Upscale your pictures" })).toBeVisible();
}

/** It adds nothing to its enlarged input, so each pixel of its result is known. */
function repeatingModel() {
  const model = smallModel("compact-s", 2);
  for (const { values } of model.weights.values()) values.fill(0);
  return model;
}

async function unzip(bytes) {
  const entries = await new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes))).getEntries();
  const files = entries.map(async (entry) => [entry.filename, await entry.getData(new Uint8ArrayWriter())]);
  return Object.fromEntries(await Promise.all(files));
}

test("on a first visit, a pasted picture is upscaled, compared and saved in each format", {
  tag: "@core",
}, async ({ page }) => {
  await openStudio(page, "upscale");
  await expect(page.getByRole("heading", { name: "Upscale your pictures" })).toBeVisible();
  await page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "odd.png"));
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    },
    [...noisePng(33, 21)],
  );
  const png = await downloadOf(page, () => button(page, /Download PNG/).click());
  expect(png.name).toBe("odd-x2.png");
  expect(decode(png.bytes)).toMatchObject({ width: 66, height: 42 });

  await page.getByRole("slider", { name: "Wipe" }).press("End");
  await expect(page.getByRole("slider", { name: "Wipe" })).toHaveValue("1");
  await button(page, "1:1").click();
  await expect(page.getByRole("status", { name: "Zoom" })).toHaveText("100%");

  for (const [format, name, signature] of [
    ["JPEG", "odd-x2.jpg", "JFIF"],
    ["WebP", "odd-x2.webp", "WEBP"],
  ]) {
    await page.getByRole("radiogroup", { name: "File format" }).getByText(format).click();
    const file = await downloadOf(page, () => button(page, `Download ${format}`).click());
    expect([file.name, file.bytes.subarray(0, 12).includes(signature)]).toEqual([name, true]);
  }

  await page.getByText("Self-ensemble", { exact: true }).click();
  await expect(page.getByText("66×42 · Photo ×2 · self-ensemble")).toBeVisible();
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.locator("main").evaluate((main) => main.scrollWidth)).toBe(360);
  await expectAccessible(page);
});

test("a folder keeps depth, alpha, grey, colour and orientation, and bad files do not stop it", async ({
  page,
}) => {
  const kinds = ["alpha.png", "grey.png", "deep-alpha.png", "turned.jpg", "adobe-rgb.png"];
  const files = {
    "a-cut.png": fixture("rgb.png").subarray(0, 80),
    "a-wide.png": noisePng(40_000, 1),
    "notes.txt": "Not a picture",
    ".DS_Store": "",
    "more/dot.png": noisePng(1, 1),
    "more/dot.bmp": fixture("rgb.bmp"),
    ...Object.fromEntries(kinds.map((name) => [name, fixture(name)])),
  };
  const folder = test.info().outputPath("trip");
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }

  await openWith(page, repeatingModel());
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Choose a folder").click(),
  ]);
  await chooser.setFiles(folder);
  await button(page, "Upscale 10 pictures").click();
  const results = await unzip(
    (await downloadOf(page, () => button(page, "Download all 7 as zip").click())).bytes,
  );

  const dots = ["dot-x2.png", "dot-x2-2.png"].map((name) => decode(results[`trip/more/${name}`]).width);
  expect(dots.sort((a, b) => a - b)).toEqual([2, 14]);
  for (const name of kinds) {
    const { width, height, channels, bits, samples, tolerance } = pillow[name];
    const { data, ...shape } = decode(results[`trip/${name.replace(/\.\w+$/, "")}-x2.png`]);
    expect(shape, name).toMatchObject({ width: 2 * width, height: 2 * height, channels, depth: bits });
    const gaps = samples.map((sample, index) => {
      const [pixel, channel] = [Math.floor(index / channels), index % channels];
      const isHidden = channels === 4 && (channel === 3 || samples[4 * pixel + 3] === 0);
      const place = 4 * width * Math.floor(pixel / width) + 2 * (pixel % width);
      return isHidden ? 0 : Math.abs(data[place * channels + channel] - sample);
    });
    expect(Math.max(...gaps), name).toBeLessThanOrEqual(tolerance);
  }

  await page.getByRole("option", { name: "grey.png" }).click();
  await expect(page.getByRole("application", { name: "Before | After" })).toBeVisible();
  await expectAccessible(page);
  await button(page, "See why").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(3);
  for (const cause of [
    /a-cut\.png.*cut short/,
    /a-wide\.png.*80000×2 pixels.*limit/,
    /notes\.txt.*not a picture/,
  ]) {
    await expect(page.getByRole("dialog")).toContainText(cause);
  }
});

test("long work shows its progress and can be cancelled, and the next picture still works", async ({
  page,
}) => {
  await openWith(page, smallModel("carn-m", 4));
  await drop(page, {
    "large.png": encode({ width: 2000, height: 1500, channels: 1, data: new Uint8Array(3e6) }),
  });
  await expect(page.getByRole("progressbar", { name: "Upscaling large.png" })).toBeVisible();
  await button(page, "Cancel").click();
  await expect(button(page, "Upscale 1 picture")).toBeEnabled();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await drop(page, { "small.png": noisePng(5, 3) });
  const { bytes } = await downloadOf(page, () => button(page, /Download PNG/).click());
  expect(decode(bytes)).toMatchObject({ width: 20, height: 12 });
});

test("a batch goes on by itself when the GPU device is lost, and no result is black", async ({ page }) => {
  await openWith(page, repeatingModel(), "webgpu");
  const grey = encode({ width: 8, height: 8, channels: 1, data: new Uint8Array(64).fill(200) });
  await drop(page, { "a.png": grey });
  await expect(button(page, /Download PNG/)).toBeEnabled();
  await loseDevice(page);
  await drop(page, { "b.png": grey, "c.png": grey });
  await button(page, "Upscale 2 pictures").click();
  await expect(page.getByText("The GPU device was lost")).toContainText("goes on by itself");
  const { bytes } = await downloadOf(page, () => button(page, /Download all 3/).click());
  const results = Object.values(await unzip(bytes)).map((png) => [...new Set(decode(png).data)]);
  expect(results).toEqual([[200], [200], [200]]);
});

test("on WebGPU, an EU-DC model shows its uncertainty and the tiles that it skipped", async ({ page }) => {
  const model = smallModel("eudc-s", 2);
  model.weights.get("gate.1.bias").values.fill(-30);
  await openWith(page, model, "webgpu");
  await page.getByText("Adaptive", { exact: true }).click();
  await drop(page, { "noise.png": noisePng(14, 12) });
  await page.getByText("Skipped tiles (100%)").click();
  await expect(page.getByRole("img", { name: "Skipped tiles" }).locator("path")).toHaveAttribute(
    "d",
    "M0 0h28v24h-28z",
  );
  await page.getByText("Uncertainty", { exact: true }).click();
  await expect(page.getByText("trained without dropout")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Opacity" })).toBeAttached();
});
