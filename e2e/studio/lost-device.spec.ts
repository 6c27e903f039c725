import { smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { drop, expect, goTo, test } from "./studio";
import { button, loseDevice, openWithData } from "./training";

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
