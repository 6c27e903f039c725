// The production build as a user meets it: a first visit with "Try the sample", a second, and the other screens.
// npm run build && npx tsx e2e/bench/studio.ts [--backend wasm|webgpu] [--gain 0.3] [--steps 300]

import { randomUUID } from "node:crypto";
import { openAsBlob } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Locator, Page } from "@playwright/test";
import { parseRecipe } from "../../src/recipe/parse";
import { moa } from "../../src/recipe/presets";
import { unpackRun } from "../../src/storage/run-file";
import { waveDataset } from "../../src/testing/runs";
import { offerSwiftShader } from "../../src/testing/swiftshader";
import { type Checkpoint, encodeCheckpoint } from "../../src/training/checkpoint";
import { addLoss } from "../../src/training/curves";
import { isValidationStep } from "../../src/training/live-set";
import { startCheckpoint } from "../../src/training/start";
import { toMarkdown } from "../../src/training/tables";
import { drop, goTo } from "../studio/studio";
import { button, inStudio, longestTask } from "./browser";
import { timeCli } from "./cli";

const { values: flags } = parseArgs({
  options: {
    backend: { type: "string", default: "wasm" },
    gain: { type: "string", default: "0.3" },
    steps: { type: "string", default: "300" },
  },
});

const PAUSES = 3;
const PACE_MILLISECONDS = 10_000;

/** Milliseconds from the last click until the page's text matches, with its first group at least `least`. */
async function sinceClick(page: Page, { source }: RegExp, least?: number): Promise<number> {
  const elapsed = await page.waitForFunction(
    ({ source, least }) => {
      const match = new RegExp(source).exec(document.querySelector("main")?.textContent ?? "");
      if (!match || (least !== undefined && Number(match[1]) < least)) return false;
      return performance.now() - (performance.getEntriesByName("click").at(-1)?.startTime ?? 0);
    },
    { source, least },
    { polling: 20 },
  );
  return Number(await elapsed.jsonValue());
}

const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(1)} s`;

async function paceOf(page: Page): Promise<string> {
  await page.waitForTimeout(PACE_MILLISECONDS);
  const pace = Number.parseFloat(await page.getByText(/steps\/s/).innerText());
  return `${pace} steps/s (${(1000 / pace).toFixed(0)} ms a step)`;
}

async function firstVisit(page: Page): Promise<string[][]> {
  await button(page, "Try the sample").click();
  const firstStep = await sinceClick(page, /Training, step/);
  await longestTask(page);
  const gained = await sinceClick(page, /\+([\d.]+) dB over/, Number(flags.gain));

  const plainPace = await paceOf(page);
  await page.getByText("all seven").click();
  await page.getByText("Outline", { exact: true }).click();
  const pace = await paceOf(page);

  const pauses: number[] = [];
  while (pauses.length < PAUSES) {
    await page.getByText(/steps\/s/).waitFor();
    await button(page, "Pause").click();
    pauses.push(await sinceClick(page, /Paused at/));
    if (pauses.length < PAUSES) await button(page, "Resume").click();
  }
  return [
    ["Click to first step", seconds(firstStep)],
    [`Click to +${flags.gain} dB`, seconds(gained)],
    ["Without augmentation", plainPace],
    ["With MoA and every live view", pace],
    ["Pause to saved", `${pauses.map(Math.round).join(", ")} ms`],
    ["Longest main-thread task while training", await longestTask(page)],
  ];
}

/** Made-up curves, with as many points as a real run of that length keeps. */
async function millionSteps(): Promise<Checkpoint> {
  const steps = 1_000_000;
  const checkpoint = startCheckpoint(parseRecipe({ steps: 2 * steps }), { train: await waveDataset() });
  const { curves } = checkpoint;
  curves.live = { baseline: { psnr: 30, ssim: 0.8 }, protocol: "made up", pictures: 1, cropped: false };
  for (let step = 1; step <= steps; step++) {
    const wobble = Math.sin(step) / 50;
    addLoss(curves.loss, step, (1 + wobble) / Math.log(step + 1));
    if (isValidationStep(step))
      curves.validation.push({ step, psnr: 30 + step ** 0.1 + wobble, ssim: 0.9 + wobble });
  }
  return { ...checkpoint, step: steps };
}

async function longCurves(page: Page): Promise<string[]> {
  await drop(page, { "long.srrun": encodeCheckpoint(await millionSteps()) });
  await page.getByText("Paused at step 1,000,000").waitFor();
  await longestTask(page);
  for (const measure of ["Loss", "SSIM", "PSNR"]) {
    await page.getByRole("radiogroup", { name: "Curve" }).getByText(measure).click();
    await page.mouse.move(400, 240);
    await page.mouse.move(1200, 240, { steps: 30 });
  }
  return ["Longest task on curves of a million steps", await longestTask(page)];
}

/** A whole run with every live view open, then the same on the command line, each by its own clock. */
async function secondVisit(page: Page): Promise<string[][]> {
  await page.reload();
  await drop(page, { "recipe.json": JSON.stringify({ steps: Number(flags.steps), augment: moa(1) }) });
  await page.getByText("Expected time").locator("xpath=following::dd[1]").getByText(/\d/).waitFor();
  await button(page, "Start training").click();
  const firstStep = await sinceClick(page, /Training, step/);
  await page.getByText(/Finished at/).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Whole run").click()]);
  const maps = { read: async () => undefined, write: async () => {} };
  const run = await unpackRun(await openAsBlob(await download.path()), maps);

  if (flags.backend === "webgpu") await offerSwiftShader();
  const recipe = `--steps ${flags.steps} --augment moa --augment-probability 1 --backend ${flags.backend}`;
  const train = () =>
    timeCli(`train --data ${resolve("public/sample/sample.zip")} ${recipe} --out ${randomUUID()}`);
  train(); // The command line's first visit.
  const { json } = train();
  return [
    ["Click to first step, on a second visit", seconds(firstStep)],
    [`${flags.steps} steps with validation, in the studio`, seconds(1000 * run.seconds)],
    [`On the command line (${json.adapter})`, seconds(1000 * json.seconds)],
  ];
}

async function otherScreens(page: Page): Promise<string[][]> {
  const rows: string[][] = [];
  const time = async (name: string, control: Locator, result: RegExp) => {
    await control.click();
    rows.push([name, seconds(await sinceClick(page, result))]);
  };
  await time("Inspect a validation picture", button(page, "Inspect it"), /SSIM/);
  await time("Its uncertainty", page.getByText("Uncertainty", { exact: true }), /Rank correlation/);
  await goTo(page, "Compare");
  await page.getByText("Table of models").click();
  await time("Score a model on the sample", button(page, "Score"), /Bicubic.*Photo ×4.*\d\.\d{4}/);
  return rows;
}

const rows = await inStudio(`?backend=${flags.backend}`, async (page) => [
  ...(await firstVisit(page)),
  ...(await secondVisit(page)),
  ...(await otherScreens(page)),
  await longCurves(page),
]);
console.log(toMarkdown(["Measure", "Result"], rows));
