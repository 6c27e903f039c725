import type { Page } from "@playwright/test";
import { smallModel } from "../../src/testing/small-models";
import { importModel } from "../../src/weights/import";
import { encodeModel } from "../../src/weights/model-file";
import { encodeSafetensors } from "../../src/weights/safetensors";
import { downloadOf, drop, expect, expectAccessible, openStudio, test } from "./studio";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const stored = (page: Page) => page.getByRole("navigation", { name: "Your models" }).getByRole("link");

/** As another tool saves it: tensors, and nothing about them. */
const bareFile = ({ weights }) => encodeSafetensors(weights, {});

async function download(page: Page, tool: string) {
  await button(page, "Download").click();
  await page.getByRole("radiogroup", { name: "Tool" }).getByText(tool).click();
  return downloadOf(page, () => button(page, "Download weights").click());
}

test("imported weights show what was assumed, and can be corrected, renamed, exported and deleted", {
  tag: "@core",
}, async ({ page }) => {
  const edsr = smallModel("edsr-baseline", 3, "lr");
  await openStudio(page, "models");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Import weights").click(),
  ]);
  await chooser.setFiles({ name: "theirs.safetensors", mimeType: "", buffer: Buffer.from(bareFile(edsr)) });
  await expect(stored(page)).toHaveText([/theirs.*EDSR baseline ×3/]);

  const residualScale = page.getByRole("textbox", { name: "Residual scale" });
  await expect(residualScale).toHaveValue("1");
  await residualScale.fill("0.1");
  await residualScale.press("Enter");
  await expect(residualScale).toHaveValue("0.1");
  await expectAccessible(page);

  await button(page, "Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill("<b>Scans</b> v2");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "<b>Scans</b> v2", exact: true })).toBeVisible();
  await page.reload();

  const ours = await download(page, "SR Studio");
  const { spec, weights } = await importModel(ours.bytes, ours.name);
  expect(spec).toMatchObject({ scale: 3, settings: { channels: 8, blocks: 1, residualScale: 0.1 } });
  expect(weights).toEqual(edsr.weights);
  expect((await download(page, "UpscalerJS")).name).toBe("b-Scans-b-v2.tfjs.zip");

  await page.getByRole("button", { name: /^Delete / }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(stored(page)).toHaveCount(0);
});

test("cut, foreign and non-finite files are refused with their cause, and replace nothing", async ({
  page,
}) => {
  const [good, diverged] = [smallModel("compact-s", 2), smallModel("compact-s", 4)];
  diverged.weights.get("body.0.bias").values[0] = Number.NaN;
  await openStudio(page, "models");
  await drop(page, { "net.safetensors": encodeModel(good) });
  await expect(stored(page)).toHaveCount(1);
  await drop(page, {
    "net.safetensors": bareFile(diverged),
    "cut.safetensors": encodeModel(good).subarray(0, -100),
    "other.safetensors": bareFile({
      weights: new Map([["fc.weight", { shape: [2], values: new Float32Array(2) }]]),
    }),
    "text.pth": "Not weights at all",
  });
  await expect(page.getByRole("alert").locator("p")).toHaveText([
    /^net\.safetensors: "body\.0\.bias" holds NaN/,
    /^cut\.safetensors: .*cut short/,
    /^other\.safetensors: .*unknown.*"fc\.weight".*Supported are Compact/,
    /^text\.pth: .*neither/,
  ]);
  await expect(stored(page)).toHaveText([/net.*×2/]);
});

test("an export that cannot be exact says so, and offers the one that is", async ({ page }) => {
  await openStudio(page, "models");
  await drop(page, { "real.safetensors": encodeModel(smallModel("compact-s", 2, "bicubic")) });
  await expect(page.getByRole("heading", { name: "real" })).toBeVisible();
  await button(page, "Download").click();
  await page.getByText("chaiNNer, ComfyUI and spandrel").click();
  await expect(page.getByRole("dialog")).toContainText("can only take small pictures");
  await expectAccessible(page);
  await button(page, "Use the exact format").click();
  await expect(page.getByRole("dialog")).toContainText('InferenceSession("real.onnx")');
  expect((await downloadOf(page, () => button(page, "Download weights").click())).name).toBe("real.onnx");
});

test("a bundled model shows its recipe, and opens in Train to be fine-tuned", async ({ page }) => {
  await openStudio(page, "models");
  const bundled = page.getByRole("navigation", { name: "Bundled" }).getByRole("link");
  await expect(bundled).toHaveCount(3);
  await bundled.nth(1).click();
  await expect(page.getByRole("heading", { name: "Photo ×4", exact: true })).toBeVisible();
  const recipe = await downloadOf(page, () => button(page, "Save recipe").click());
  expect(JSON.parse(recipe.bytes.toString())).toMatchObject({ task: "sr", scale: 4 });

  await button(page, "Fine-tune").click();
  await expect(page).toHaveURL(/#\/train/);
  await expect(page.getByText("The next run will start from “Photo ×4”.")).toBeVisible();
  const form = JSON.parse(await page.evaluate(() => sessionStorage["sr-studio-train-form"])).state;
  expect(form).toMatchObject({ modelKey: "bundled/x4", recipe: { fineTunes: "Photo ×4", scale: 4 } });
});
