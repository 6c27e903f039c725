// The first visit, as a user without WebGPU has it: "Try the sample" on the production build.
// npm run build && npx tsx e2e/bench/studio.ts [--site dist/studio] [--backend wasm|webgpu] [--gain 0.3]

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import sirv from "sirv";
import config from "../../playwright.config";
import { parseRecipe } from "../../src/recipe/parse";
import { waveDataset } from "../../src/testing/runs";
import { type Checkpoint, encodeCheckpoint } from "../../src/training/checkpoint";
import { addLoss } from "../../src/training/curves";
import { isValidationStep } from "../../src/training/live-set";
import { startCheckpoint } from "../../src/training/start";
import { toMarkdown } from "../../src/training/tables";
import { drop } from "../studio/studio";

const { values: flags } = parseArgs({
  options: {
    site: { type: "string", default: "dist/studio" },
    backend: { type: "string", default: "wasm" },
    gain: { type: "string", default: "0.3" },
  },
});

const PAUSES = 3;
const PACE_MILLISECONDS = 10_000;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** Runs in the page, so that the clock is not that of a slower round trip. */
function watchPage() {
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) performance.mark("task", { detail: duration });
  }).observe({ type: "longtask" });
  addEventListener("pointerup", () => performance.mark("click"), true);
}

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

/** Since the last call. The browser reports only tasks of 50 ms or more. */
async function longestTask(page: Page): Promise<string> {
  const longest = await page.evaluate(() => {
    const tasks = performance.getEntriesByName("task") as PerformanceMark[];
    performance.clearMarks("task");
    return Math.max(0, ...tasks.map(({ detail }) => detail));
  });
  return longest ? `${longest.toFixed(0)} ms` : "under 50 ms";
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

const server = createServer(sirv(flags.site)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch(config.use?.launchOptions);
try {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(watchPage);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?backend=${flags.backend}`);
  console.log(toMarkdown(["Measure", "Result"], [...(await firstVisit(page)), await longCurves(page)]));
} finally {
  await browser.close();
  server.close();
}
