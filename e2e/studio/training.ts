// A user's gestures on the Train screen, with a dataset and a recipe small enough to step in milliseconds.

import type { Page } from "@playwright/test";
import { mergeChanges } from "../../src/recipe/parse";
import type { RecipeInput } from "../../src/recipe/schema";
import { type Contents, reduced, zipOf } from "../../src/testing/picture-files";
import { waves } from "../../src/testing/runs";
import { drop, expect, goTo, openStudio } from "./studio";

/** The pictures of one of DIV2K's splits, at ×2. */
export function div2kSplit(split: "train" | "valid", numbers: number[]): Contents {
  const pairs = numbers.flatMap((number) => {
    const [name, picture] = [String(number).padStart(4, "0"), waves(64, number)];
    return [
      [`DIV2K_${split}_HR/${name}.png`, picture],
      [`DIV2K_${split}_LR_bicubic/X2/${name}x2.png`, reduced(picture, 2)],
    ];
  });
  return Object.fromEntries(pairs);
}

export const validationSplit = div2kSplit("valid", [801]);
export const div2kZip = await zipOf({ ...div2kSplit("train", [1, 2, 3, 4]), ...validationSplit });

const tiny = { modelSettings: { channels: 12, convs: 1 }, batch: 4, patch: 12, steps: 1_000_000 };

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export async function openWithData(page: Page, backend?: "webgpu") {
  await openStudio(page, "train", backend);
  await expect(button(page, "Try the sample")).toBeVisible();
  await drop(page, { "DIV2K.zip": div2kZip });
  await expect(page.getByRole("heading", { name: "DIV2K", exact: true })).toBeVisible();
  await goTo(page, "Train");
}

export async function dropRecipe(page: Page, changes: RecipeInput = {}) {
  await drop(page, { "recipe.json": JSON.stringify(mergeChanges(tiny, changes)) });
  await expect(page.getByLabel("Preset")).toHaveValue("");
}

export async function startTraining(page: Page, changes?: RecipeInput, backend?: "webgpu") {
  await openWithData(page, backend);
  await dropRecipe(page, changes);
  await button(page, "Start training").click();
}

/** The step that the bar names after `words`, such as "Paused at". */
export async function stepAfter(page: Page, words: string): Promise<number> {
  const pattern = new RegExp(`^${words} step ([\\d,]+)`);
  const [, step] = pattern.exec(await page.getByText(pattern).innerText()) ?? [];
  return Number(step.replaceAll(",", ""));
}

export const trainPast = (page: Page, step: number) =>
  expect.poll(() => stepAfter(page, "Training,"), { intervals: [100] }).toBeGreaterThan(step);

export async function pause(page: Page): Promise<number> {
  await button(page, "Pause").click();
  return stepAfter(page, "Paused at");
}

export async function endRun(page: Page, how: "Finish now" | "Stop at this step"): Promise<number> {
  await button(page, "Stop…").click();
  await button(page, how).click();
  return stepAfter(page, "Finished at");
}

export async function switchOn(page: Page, title: string) {
  await page.getByRole("region", { name: "Augmentations" }).getByText(title, { exact: true }).click();
  await expect(page.getByRole("switch", { name: title, exact: true })).toBeChecked();
}

export async function computeWorker(page: Page) {
  for (const worker of page.workers()) {
    if (await worker.evaluate(() => self.name.startsWith("compute"))) return worker;
  }
  throw new Error("The page has no compute worker.");
}

/** Destroying it is how WebGPU simulates a loss. */
export const loseDevice = async (page: Page) =>
  (await computeWorker(page)).evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };
  });
