import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { zipOf } from "../../src/testing/picture-files";
import { downloadOf, drop, expect, expectAccessible, openStudio, test } from "./studio";
import {
  button,
  div2kZip,
  dropRecipe,
  endRun,
  loseDevice,
  openWithData,
  pause,
  startTraining,
  stepAfter,
  switchOn,
  trainPast,
  validationSplit,
} from "./training";

async function cli(...words) {
  const command = ["scripts/cli.js", ...words, "--backend", "wasm", "--json"];
  return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
}

async function fileOf(name, bytes) {
  const path = test.info().outputPath(name);
  await writeFile(path, bytes);
  return path;
}

async function shownPsnr(page) {
  const line = await page.getByText(/PSNR [\d.]+ dB, SSIM/).innerText();
  return Number(/PSNR ([\d.]+)/.exec(line)[1]);
}

async function downloadWeights(page) {
  await button(page, "Download…").click();
  return downloadOf(page, () => button(page, "Download weights").click());
}

test("trains on WebGPU, survives a reload and a lost device, and the command line scores the download as the page did", {
  tag: "@core",
}, async ({ page }) => {
  await startTraining(page, { steps: 2000, augment: { probability: 1 } }, "webgpu");
  await expect(page.getByRole("banner")).toContainText("WebGPU");
  const first = await shownPsnr(page);
  await expect.poll(() => shownPsnr(page)).toBeGreaterThan(first + 1);
  await expect(page.getByRole("heading", { name: /^\+\d+\.\d\d dB over bicubic$/ })).toBeVisible();
  await expect(page.getByText(/[\d.]+ steps\/s · .+ left/)).toBeVisible();
  await expect(page).toHaveTitle(/^\d+% · \+\d+\.\d\d dB/);

  const batch = page.getByRole("region", { name: "Batch" });
  await expect(batch).toContainText("Not augmented");
  await switchOn(page, "CutBlur");
  await expect(batch).toContainText("CutBlur");
  const paused = await pause(page);

  await page.reload();
  expect(await stepAfter(page, "Paused at")).toBe(paused);
  await expect(page.getByRole("switch", { name: "CutBlur" })).toBeChecked();
  await button(page, "Resume").click();
  await trainPast(page, paused);

  await loseDevice(page);
  await expect(page.getByText("The GPU device was lost")).toContainText("goes on by itself");
  await trainPast(page, paused);
  await endRun(page, "Finish now");
  await expect(page.getByText("Final score, on whole pictures")).toBeVisible();

  const weights = await downloadWeights(page);
  const data = await fileOf("valid.zip", await zipOf(validationSplit));
  const { mean } = await cli("eval", "--weights", weights.path, "--data", data);
  // The page rounds to two decimals.
  expect(Math.abs(mean.psnr - (await shownPsnr(page)))).toBeLessThan(0.006);
});

test("the form shows what a recipe will do, and what stands in its way, before it starts", async ({
  page,
}) => {
  await openWithData(page);
  await expect(page.getByText("--data DIV2K --preset quick --scale 2 --out run")).toBeVisible();
  await expect(page.getByRole("definition")).toHaveText(["4", "1", /K$/, /MB$/, /\d/]);
  await switchOn(page, "CutMix");
  await expect(page.getByRole("img", { name: "Mask 1" })).toBeVisible();
  await expectAccessible(page);

  const start = button(page, "Start training");
  await switchOn(page, "ShakeDrop");
  await expect(page.getByText("ShakeDrop shakes residual blocks")).toBeVisible();
  await expect(start).toBeDisabled();

  await dropRecipe(page, { patch: 40 });
  await expect(page.getByText("Lower the patch to 32")).toBeVisible();
  await dropRecipe(page, { patch: 16, loss: { perceptual: 1 } });
  await expect(page.getByText(/This recipe needs .*VGG/)).toBeVisible();
  await expect(start).toBeDisabled();
  await drop(page, { "recipe.json": '{ "stepps": 5 }' });
  await expect(page.getByText('There is no setting "stepps"')).toBeVisible();
});

test("EU-DC goes through its stages; the run makes a report, and is fine-tuned and deleted", async ({
  page,
}) => {
  await openWithData(page);
  const small = { channels: 8, easyBlocks: 1, hardBlocks: 1 };
  const recipe = {
    model: "eudc-s",
    modelSettings: small,
    steps: 20,
    batch: 2,
    patch: 8,
    eudc: { passes: 2 },
  };
  await drop(page, { "recipe.json": JSON.stringify(recipe) });
  await expect(page.getByLabel("Network")).toHaveValue("eudc-s");
  await button(page, "Start training").click();
  await stepAfter(page, "Finished at");
  const stages = page.getByRole("list", { name: "Stages" }).getByRole("listitem");
  await expect(stages).toHaveText([/Stage 1.*done/, /Stage 2.*done/, /Stage 3.*done/]);
  await expect(page.getByRole("img", { name: "Uncertainty map" })).toBeVisible();
  await expect(page.getByRole("img", { name: "Hard branch's picture" })).toBeVisible();
  await expect(page.getByText("no dropout")).toBeHidden();
  await expectAccessible(page);

  const name = "<img src=x onerror=alert(1)>";
  await button(page, "Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
  const report = await downloadOf(page, () => button(page, "Report").click());
  const reader = await page.context().newPage();
  await reader.setContent(report.bytes.toString());
  await expect(reader.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(reader.getByRole("row", { name: /^Last/ })).toContainText((await shownPsnr(page)).toFixed(2));
  await expect(reader.locator("img[src^='data:image/png']")).toHaveCount(8);
  await reader.close();

  await button(page, "Reuse settings").click();
  await page.getByLabel("Start from").selectOption({ label: `${name} · EU-DC S ×2` });
  await button(page, "Start training").click();
  await expect(page.getByText(`on DIV2K, from ${name}`)).toBeVisible();
  await page.getByRole("link", { name: "all runs" }).click();
  await button(page, `Delete ${name}`).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["DIV2K eudc-s ×2"]);
});

test("a whole run goes on from its file, on the command line and from there in another browser", async ({
  page,
  browser,
}) => {
  await startTraining(page);
  await trainPast(page, 10);
  const paused = await pause(page);
  const file = await downloadOf(page, () => button(page, "Whole run").click());
  const flags = ["--data", await fileOf("DIV2K.zip", div2kZip), "--out", test.info().outputPath("run")];
  expect(await cli("resume", file.path, ...flags, "--stop-at", `${paused + 5}`)).toMatchObject({
    step: paused + 5,
  });

  const packed = test.info().outputPath("back.srrun");
  await promisify(execFile)(process.execPath, ["scripts/cli.js", "pack", flags[3], "--out", packed]);

  const other = await browser.newPage();
  await openStudio(other, "train");
  await drop(other, { "back.srrun": await readFile(packed) });
  await button(other, "Resume").click();
  await expect(other.getByRole("alert")).toContainText('training pictures from "DIV2K"');
  await drop(other, { "DIV2K.zip": div2kZip });
  await expect(other.getByRole("heading", { name: "DIV2K", exact: true })).toBeVisible();
  await other.getByRole("link", { name: "Train" }).click();
  await button(other, "Resume").click();
  await trainPast(other, paused + 5);
  await other.close();
});
