import { decode, encode } from "fast-png";
import { noisePicture } from "../../src/testing/noise-pictures";
import { smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { downloadOf, drop, expect, goTo, openStudio, test } from "./studio";
import { button, computeWorker, dropRecipe, loseDevice, openWithData, stepAfter } from "./training";

/** Runs `patch` in every worker, before any of the studio's code. */
const inWorkers = (page, patch) =>
  page.context().route(/studio\.worker.*\.js/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${patch})();${await response.text()}` });
  });

/**
 * Past 8 MiB, a buffer comes back broken and its scope gets WebGPU's error. The limit is ours because
 * a software adapter's memory is the machine's own.
 */
function shortOfMemory() {
  const { createBuffer, pushErrorScope, popErrorScope } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  const [live, scopes] = [new Set(), []];
  GPUDevice.prototype.pushErrorScope = function (filter) {
    scopes.push({ filter });
    pushErrorScope.call(this, filter);
  };
  GPUDevice.prototype.popErrorScope = async function () {
    const { error } = scopes.pop();
    return (await popErrorScope.call(this)) ?? error ?? null;
  };
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    if ([...live].reduce((sum, { size }) => sum + size, buffer.size) <= 2 ** 23) {
      live.add(buffer);
      return buffer;
    }
    self.refusals = (self.refusals ?? 0) + 1;
    scopes.findLast(({ filter }) => filter === "out-of-memory").error = new GPUOutOfMemoryError("No memory");
    buffer.destroy();
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    live.delete(this);
    destroy.call(this);
  };
}

const refusals = async (page) => (await computeWorker(page)).evaluate(() => self.refusals);

test("a batch that the GPU has no memory for is split", async ({ page }) => {
  await inWorkers(page, shortOfMemory);
  await openWithData(page, "webgpu");
  await dropRecipe(page, { batch: 128, patch: 24, steps: 3 });
  await button(page, "Start training").click();
  expect(await stepAfter(page, "Finished at")).toBe(3);
  expect(await refusals(page)).toBeGreaterThan(0);
});

test("a tile that the GPU has no memory for shrinks, and the picture is the same", async ({ page }) => {
  await inWorkers(page, shortOfMemory);
  const png = encode({ width: 400, height: 400, channels: 3, data: noisePicture(400, 400).rgb });
  async function upscaledOn(backend) {
    await openStudio(page, "upscale", backend);
    await drop(page, { [`${backend}.safetensors`]: encodeModel(smallModel("compact-s", 2)) });
    await button(page, "Upscale with it").click();
    await drop(page, { "noise.png": png });
    return decode(
      (await downloadOf(page, () => page.getByRole("button", { name: /Download PNG/ }).click())).bytes,
    ).data;
  }
  const [roomy, tight] = [await upscaledOn("wasm"), await upscaledOn("webgpu")];
  expect(await refusals(page)).toBeGreaterThan(0);
  expect(tight).toHaveLength(roomy.length);
  expect(tight.every((value, index) => Math.abs(value - roomy[index]) <= 1)).toBe(true);
});

test("with WebGPU but no adapter, the fallback says why and how to get the GPU", async ({ page }) => {
  await inWorkers(page, () => {
    GPU.prototype.requestAdapter = async () => null;
  });
  await openStudio(page, "data", "auto");
  await page.getByRole("button", { name: /WASM · CPU/ }).click();
  await expect(page.getByRole("dialog")).toContainText("WebGPU found no adapter. Update the graphics driver");
});

async function chooseOnlyTiny(page) {
  await page.getByRole("button", { name: /^Remove (Photo|A missing)/ }).click();
  await button(page, "Add a model…").click();
  await page.getByRole("menuitem", { name: /^tiny / }).click();
}

test("the table of models and Inspect go on by themselves when the GPU device is lost", async ({ page }) => {
  await openWithData(page, "webgpu");
  await drop(page, { "tiny.safetensors": encodeModel(smallModel("compact-s", 2)) });
  await expect(page.getByRole("heading", { name: "tiny", exact: true })).toBeVisible();
  const warning = page.getByText("The GPU device was lost");

  await goTo(page, "Compare");
  await page.getByRole("link", { name: "Table of models" }).click();
  await chooseOnlyTiny(page);
  await loseDevice(page);
  await button(page, "Score").click();
  await expect(warning).toContainText("goes on by itself");
  await expect(page.getByRole("row", { name: /^tiny/ })).toContainText(/\d s/);
  await expect(page.getByRole("row", { name: /^Bicubic/ })).toHaveCount(1);
  await button(page, "Dismiss").click();

  await goTo(page, "Inspect");
  await chooseOnlyTiny(page);
  await loseDevice(page);
  await page.getByLabel("Picture from").selectOption({ label: "DIV2K" });
  await expect(warning).toContainText("goes on by itself");
  await expect(page.getByRole("application", { name: "tiny", exact: true })).toBeVisible();
});
