import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { scenes, zipOf } from "../../src/testing/picture-files";
import { startStaticHost } from "./static-host";
import { test as base, drop, expect, goTo, openStudio } from "./studio";
import { button, dropRecipe, trainPast } from "./training";

const test = base.extend<{ hostname: string; host: Awaited<ReturnType<typeof startStaticHost>> }>({
  hostname: ["localhost", { option: true }],
  host: async ({ hostname: _ }, use, { project }) => {
    const host = await startStaticHost(project.use.baseURL ?? "");
    await use(host);
    host.stop();
  },
  baseURL: ({ host, hostname }, use) => use(host.addressAt(hostname)),
});

async function importPictures(page: Page) {
  await drop(page, { "three.zip": await zipOf(scenes(3, (index) => `${index}.png`)) });
  await expect(page.getByRole("region", { name: "Pictures" }).locator("img")).toHaveCount(3);
}

test("the first screen takes under 300 kB of compressed script, its workers' included", {
  tag: "@core",
}, async ({ page, context }) => {
  const scripts = new Set<string>();
  context.on("request", (request) => scripts.add(request.url()));
  await page.goto("");
  await expect(page.getByRole("button", { name: "Try the sample" })).toBeVisible();
  await expect(page.getByRole("button", { name: /WASM|WebGPU/ })).toBeVisible();
  await page.waitForLoadState("networkidle");

  let bytes = 0;
  for (const url of [...scripts].filter((url) => /\.(js|wasm)$/.test(url))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  expect(bytes).toBeLessThan(300_000);
});

test.describe("over plain HTTP", () => {
  test.use({ hostname: "studio.test" });

  test("a forced WebGPU fails clearly, and the fallback says why and works", async ({ page }) => {
    await openStudio(page, "data", "webgpu");
    await expect(page.getByRole("alert")).toContainText("WebGPU is not available here");
    await expect(page.getByRole("link", { name: "Use the processor" })).toBeVisible();

    await openStudio(page, "data", "auto");
    await page.getByRole("button", { name: /WASM · CPU/ }).click();
    await expect(page.getByRole("dialog")).toContainText("HTTPS or localhost");
    await page.keyboard.press("Escape");
    await importPictures(page);
  });
});

test.describe("once installed", () => {
  test.use({ serviceWorkers: "allow" });

  const hasWaiting = (page: Page) =>
    page.evaluate(async () => (await navigator.serviceWorker.ready).waiting !== null);

  test("an update waits until the last tab has left, and the studio works offline", async ({
    page,
    context,
    host,
  }) => {
    await openStudio(page, "data");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const session = await context.newCDPSession(page);
    expect((await session.send("Page.getAppManifest")).errors).toEqual([]);

    let reloads = 0;
    page.on("load", () => reloads++);
    host.publishUpdate();
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect(page.getByText("A new version is ready")).toBeVisible();
    await importPictures(page);
    expect(await hasWaiting(page)).toBe(true);
    expect(reloads).toBe(0);

    host.stop();
    await expect(async () => {
      await page.goto("about:blank");
      await openStudio(page, "data");
      expect(await hasWaiting(page)).toBe(false);
    }).toPass();
    await goTo(page, "Train");
    await dropRecipe(page);
    await button(page, "Start training").click();
    await trainPast(page, 0);
  });
});
