import type { Page } from "@playwright/test";
import { expect, expectAccessible, openStudio, test } from "./studio";

async function benchmark(page: Page, backend: "wasm" | "webgpu") {
  await openStudio(page, "data", backend);
  await page.getByRole("button", { name: /WebGPU ·|WASM ·/ }).click();
  await page.getByRole("button", { name: "Benchmark this device" }).click();
  const report = page.getByRole("dialog", { name: "Benchmark this device" }).locator("pre");
  await expect(report).toContainText(/Self-check: all \d+ kernels passed/, { timeout: 200_000 });
  return report;
}

test("the device benchmark checks the WebGPU kernels and compares them with stock tfjs", async ({ page }) => {
  const report = await benchmark(page, "webgpu");
  await expect(report).toContainText(/stock tfjs .* ms\s+direct\/\w+ .* ms .*× as fast/);
  await expect(report).not.toContainText("FAILED");
  await expectAccessible(page);
});

test("WASM computes rightly in threads on an isolated page", async ({ page, context }) => {
  // tfjs takes half of the cores, so a machine with two would never start a thread.
  await context.route(/studio\.worker.*\.js$/, async (route) => {
    const response = await route.fetch();
    const fourCores = 'Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });';
    await route.fulfill({ response, body: fourCores + (await response.text()) });
  });
  await expect(await benchmark(page, "wasm")).toContainText("Device: CPU, 2 threads");
});
