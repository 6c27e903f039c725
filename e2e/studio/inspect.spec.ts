import type { Page } from "@playwright/test";
import { decode } from "fast-png";
import { colourMaps } from "../../src/image/colour-maps";
import { filesOf, scene } from "../../src/testing/picture-files";
import { smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { downloadOf, drop, expect, expectAccessible, goTo, openStudio, test } from "./studio";
import { button, div2kZip } from "./training";

const SIDE = 64;
const choose = (page: Page, group: string, option: string) =>
  page.getByRole("radiogroup", { name: group }).getByText(option, { exact: true }).click();
const pane = (page: Page, title: string) => page.getByRole("application", { name: title, exact: true });
const fact = (page: Page, name: string) => page.locator(".facts > div", { hasText: name }).locator("dd");

async function openWith(page: Page, models: Record<string, ReturnType<typeof smallModel>>) {
  await openStudio(page, "models");
  for (const [name, model] of Object.entries(models)) {
    await drop(page, { [`${name}.safetensors`]: encodeModel(model) });
    await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
  }
  await goTo(page, "Inspect");
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Remove (Photo|A missing)/ }).click();
  for (const name of Object.keys(models)) {
    await button(page, "Add a model…").click();
    await page.getByRole("menuitem", { name: new RegExp(`^${name} `) }).click();
  }
}

async function saved(page: Page, name: string) {
  const { data, width, height, channels } = decode(
    (await downloadOf(page, () => button(page, name).click())).bytes,
  );
  const zoom = width / SIDE;
  const colourAt = (x: number, y: number) => {
    const start = channels * (y * zoom * width + x * zoom);
    return [...data.subarray(start, start + 3)];
  };
  return { width, height, colourAt };
}

test("a dropped picture goes through several models, with one zoom, a wipe and a CutBlur box", {
  tag: "@core",
}, async ({ page }) => {
  await openWith(page, { first: smallModel("compact-s", 2), second: smallModel("edsr-baseline", 2, "lr") });
  await drop(page, { "broken.png": "not a picture" });
  await expect(page.getByRole("alert")).toContainText("broken.png");
  const [picture] = await filesOf({ "scene.png": scene(1, SIDE) });
  await drop(page, { [picture.path]: await picture.read() });
  const headings = page.locator(".viewer-heading");
  await expect(headings).toHaveText([/^Bicubic.*\d dB/, /^first.*\d dB/, /^second.*\d dB/, /^Truth/]);
  await expect(page.getByText("(Y, border 2)")).toBeVisible();
  await expectAccessible(page);

  await pane(page, "first").focus();
  for (const key of ["+", "+", "+", "ArrowRight"]) await page.keyboard.press(key);
  const places = await page
    .locator(".viewer-tile")
    .evaluateAll((tiles) => tiles.map((tile) => tile.style.cssText));
  expect(places).toEqual(Array(4).fill(expect.stringContaining("left: -")));
  expect(new Set(places).size).toBe(1);
  await button(page, "Fit").click();

  await page.getByText("Give the models the HR picture").click();
  await expect(headings.first()).toHaveText(/^Input.*∞ dB/);

  await choose(page, "Question", "CutBlur");
  await choose(page, "Show", "Residual Δ");
  await expect(page.getByText("25 grey levels")).toHaveCount(3);
  const box = page.getByRole("application", { name: /^CutBlur box/ }).first();
  await expect(box).toHaveAccessibleName("CutBlur box: 32×32 at 16, 16");
  const noError = [...colourMaps.inferno.subarray(0, 3)];
  const before = await saved(page, "Save Input as PNG");
  expect(before.colourAt(40, 40)).toEqual(noError);
  expect(before.colourAt(4, 4)).not.toEqual(noError);

  const answer = await headings.nth(1).textContent();
  await box.hover();
  await page.mouse.down();
  await page.mouse.move(0, 0);
  await page.mouse.up();
  await expect(box).toHaveAccessibleName("CutBlur box: 32×32 at 0, 0");
  await expect(headings.nth(1)).not.toHaveText(answer);
  const after = await saved(page, "Save Input as PNG");
  expect(after.colourAt(4, 4)).toEqual(noError);
  expect(after.colourAt(40, 40)).not.toEqual(noError);
  expect((await saved(page, "Save as PNG")).width).toBeGreaterThan(2 * after.width);

  await page.getByText("Wipe", { exact: true }).click();
  await page.getByLabel("Right").selectOption("Truth");
  await expect(pane(page, "Input | Truth")).toBeVisible();
  await page.getByRole("slider", { name: "Wipe" }).press("End");
  expect((await saved(page, "Save as PNG")).colourAt(4, 4)).toEqual(noError);
});

test("a dataset's picture shows its uncertainty in every view, with a threshold to drag", async ({
  page,
}) => {
  await openWith(page, { branches: smallModel("eudc-s", 2) });
  await drop(page, { "DIV2K.zip": div2kZip });
  await expect(page.getByRole("heading", { name: "DIV2K", exact: true })).toBeVisible();
  await goTo(page, "Inspect");
  await choose(page, "Question", "Uncertainty");
  await page.getByLabel("Picture from").selectOption({ label: "DIV2K" });
  await expect(pane(page, "EUM")).toBeVisible();
  await expect(page.getByText(/trained without dropout/)).toBeVisible();
  await expect(page.locator(".correlations dl > div")).toHaveText([
    /^EUM-?0\.\d\d/,
    /^Edge map-?0\.\d\d/,
    /1\.00$/,
  ]);
  await expectAccessible(page);

  await expect(fact(page, "Threshold")).toHaveText(/^\d+, Otsu's$/);
  const hardShare = await fact(page, "Hard pixels").innerText();
  await page.getByRole("slider", { name: "Threshold" }).press("End");
  await expect(fact(page, "Hard pixels")).toHaveText("0.0%");
  await button(page, "Reset").click();
  await expect(fact(page, "Hard pixels")).toHaveText(hardShare);
  expect(hardShare).not.toBe("0.0%");

  const views = {
    Harris: "Harris components",
    Masks: "Easy mask",
    Branches: "Hard branch",
    "True error": "True error",
  };
  for (const [view, title] of Object.entries(views)) {
    await choose(page, "View", view);
    await expect(pane(page, title)).toBeVisible();
  }

  await page.getByLabel("Picture", { exact: true }).selectOption({ label: "0001" });
  await button(page, "Calibrate on this dataset").click();
  await expect(pane(page, "Expected error")).toBeVisible();
  await expect(page.getByText("25 grey levels")).toHaveCount(2);
  const { name } = await downloadOf(page, () => button(page, "Save as PNG").click());
  expect(name).toBe("0001-branches-True-error.png");
});
