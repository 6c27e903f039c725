import { unpackRun } from "../../src/storage/run-file";
import { importModel } from "../../src/weights/import";
import { DELIBERATE, downloadOf, expect, goTo, test } from "./studio";
import {
  button,
  computeWorker,
  dropRecipe,
  endRun,
  pause,
  startTraining,
  stepAfter,
  switchOn,
  trainPast,
} from "./training";

/** For 30 s after a check, Chromium's IndexedDB spends the space that it found (`kBucketSpaceCacheTimeLimit`). */
const QUOTA_CACHE_MS = 31_000;

const heldLocks = (page) =>
  page.evaluate(async () => (await navigator.locks.query()).held.map(({ name }) => name));

function countWakeLocks() {
  const { request } = WakeLock.prototype;
  WakeLock.prototype.request = function () {
    self.wakeLocks = (self.wakeLocks ?? 0) + 1;
    return request.call(this);
  };
}

test("one run outlives a second tab, a crash and full storage", async ({ page, context }) => {
  await page.addInitScript(countWakeLocks);
  await startTraining(page);
  await trainPast(page, 0);
  const second = await context.newPage();

  await test.step("it keeps the tab and the screen awake", async () => {
    expect(await heldLocks(page)).toContain("sr-studio-awake");
    // One for the import, and one for the run.
    expect(await page.evaluate(() => self.wakeLocks)).toBe(2);
  });

  await test.step("a second tab can neither train nor delete it", async () => {
    await second.goto(page.url());
    await expect(second.getByText(/^Training in another tab/)).toBeVisible();
    await button(second, "Resume").click();
    const refusals = second.getByText("in use in another tab");
    await expect(refusals).toHaveCount(1);
    await second.getByRole("button", { name: /^Delete/ }).click();
    await second.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(refusals).toHaveCount(2);
  });

  await test.step("nor can it delete its dataset", async () => {
    await goTo(second, "Data");
    await second.getByRole("button", { name: /^Delete DIV2K/ }).click();
    await expect(second.getByRole("dialog")).toContainText("(run, training now)");
    await second.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(second.getByText("is training on this dataset")).toBeVisible();
    await second.goBack();
  });

  let saved = await pause(page);
  await expect.poll(() => heldLocks(page)).not.toContain("sr-studio-awake");

  await test.step("after a worker crash it goes on by itself, with the switches made since", async () => {
    await button(page, "Resume").click();
    await trainPast(page, saved);
    await switchOn(page, "Blend");
    await (await computeWorker(page)).evaluate((message) => reportError(new Error(message)), DELIBERATE);
    await expect(page.getByText("The background worker crashed")).toContainText("goes on by itself");
    expect(await stepAfter(page, "Training,")).toBeGreaterThan(saved);
    saved = await pause(page);
  });

  await test.step("a switch made while it is paused outlasts a reload", async () => {
    await switchOn(page, "Mixup");
    await page.getByText("Recipe and command").click();
    await expect(page.getByText(/"mixup":\{"enabled":true/)).toBeVisible();
    await page.reload();
    await expect(page.getByRole("switch", { name: "Mixup", exact: true })).toBeChecked();
  });

  await test.step("full storage keeps the earlier checkpoint, and offers the unsaved work", async () => {
    const devTools = await context.newCDPSession(page);
    const { origin } = new URL(page.url());
    await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await page.waitForTimeout(QUOTA_CACHE_MS);
    await button(page, "Resume").click();
    await trainPast(page, saved);
    await button(page, "Pause").click();
    await expect(page.getByText("storage is full")).toBeVisible();
    expect(await stepAfter(page, "Stopped at")).toBeGreaterThan(saved);

    const run = await downloadOf(page, () => button(page, "Download the unsaved run").click());
    const { step, recipe } = await unpackRun(new Blob([run.bytes]), {});
    expect(step).toBeGreaterThan(saved);
    expect(recipe.changes).toMatchObject([
      { augment: { methods: { blend: { enabled: true } } } },
      { augment: { methods: { mixup: { enabled: true } } } },
    ]);
    const weights = await downloadOf(page, () => button(page, "Download the unsaved weights").click());
    expect((await importModel(weights.bytes, weights.name)).training.step).toBe(step);
    await second.reload();
    expect(await stepAfter(second, "Paused at")).toBe(saved);

    await devTools.send("Storage.overrideQuotaForOrigin", { origin });
    expect(await endRun(page, "Stop at this step")).toBe(step);
  });
});

test("Finish now outlasts a crash that comes before it is saved", async ({ page }) => {
  await startTraining(page);
  await trainPast(page, 0);
  await button(page, "Stop…").click();
  await (await computeWorker(page)).evaluate((message) => reportError(new Error(message)), DELIBERATE);
  await button(page, "Finish now").click();
  expect(await stepAfter(page, "Finished at")).toBeGreaterThan(0);
});

test("a run that diverges offers a lower rate, and one that is given hours ends by itself", async ({
  page,
}) => {
  const optimizer = { kind: "adam", adamRate: 0.1, beta1: 0.999, beta2: 0, warmup: 0 };
  await startTraining(page, { optimizer, modelSettings: { convs: 16 } });
  await expect(page.getByRole("alert")).toContainText(/(NaN|Infinity|no longer finite) at step \d+/);
  await button(page, "Go on at a lower rate").click();
  await page.getByText("Recipe and command").click();
  await expect(page.getByText("optimizer.adamRate=0.025")).toBeVisible();

  await dropRecipe(page, { hours: 0.001 });
  await expect(page.getByLabel("Counted in")).toHaveValue("hours");
  await page.getByRole("button", { name: /start/i }).click();
  expect(await stepAfter(page, "Finished at")).toBeGreaterThan(0);
  await expect(page.getByText("Final score, on whole pictures")).toBeVisible();
});

test.describe("over plain HTTP, which has no Web Locks", () => {
  test.use({ hostname: "studio.test" });

  test("a run still has one writer, until its tab closes", async ({ page, context }) => {
    await startTraining(page);
    await trainPast(page, 0);
    const second = await context.newPage();
    await second.goto(page.url());
    await button(second, "Resume").click();
    await expect(second.getByText("in use in another tab")).toBeVisible();
    await page.close();
    // The closed tab's worker takes a moment to end.
    await expect(async () => {
      await button(second, "Resume").click({ timeout: 5000 });
      await expect(second.getByText(/^Training, step/)).toBeVisible({ timeout: 20_000 });
    }).toPass({ timeout: 90_000 });
  });
});
