import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { lpipsAlex } from "../../src/testing/add-on-file";
import { type Contents, filesOf, reduced, scene, scenes, zipOf } from "../../src/testing/picture-files";
import { drop, dropFromDisk, expect, expectAccessible, openStudio, test } from "./studio";
import { button, div2kSplit } from "./training";

const title = (page: Page) => page.getByRole("heading", { level: 1 });
const fact = (page: Page, name: string) =>
  page.locator(".facts > div", { hasText: name }).first().locator("dd");
const datasets = (page: Page) => page.getByRole("region", { name: "Datasets" }).getByRole("link");
const thumbnails = (page: Page) => page.getByRole("region", { name: "Pictures" }).getByRole("listitem");

function div2k(split: "train" | "valid", numbers: number[], side: "HR" | "LR") {
  const files = Object.entries(div2kSplit(split, numbers)).filter(([path]) => path.includes(side));
  return zipOf(Object.fromEntries(files));
}

const pairs = (hr: string, lr: string): Contents =>
  Object.fromEntries(
    [1, 2, 3].flatMap((seed) => [
      [`${hr}/${seed}.png`, scene(seed, 64)],
      [`${lr}/${seed}.png`, reduced(scene(seed, 64), 2)],
    ]),
  );

test("DIV2K's four zips make one dataset, in any order and from any screen", { tag: "@core" }, async ({
  page,
}) => {
  await openStudio(page, "train");
  await drop(page, { "DIV2K_train_LR_bicubic_X2.zip": await div2k("train", [1, 2, 3], "LR") });
  await expect(page.getByText("Bring their HR pictures too")).toBeVisible();
  await drop(page, { "DIV2K_train_HR.zip": await div2k("train", [1, 2, 3], "HR") });
  await expect(fact(page, "Scale")).toHaveText("×2");
  await drop(page, { "DIV2K_valid_HR.zip": await div2k("valid", [801, 802], "HR") });
  await drop(page, { "DIV2K_valid_LR_bicubic_X2.zip": await div2k("valid", [801, 802], "LR") });

  await expect(thumbnails(page).filter({ hasText: "64×64 · LR ×2" })).toHaveCount(5);
  await page.reload();
  await expect(datasets(page)).toHaveText([/^DIV2K5 pairs/]);
  await expect(fact(page, "Training")).toHaveText("3");
  await expect(fact(page, "Validation")).toHaveText("2");
  await expect(thumbnails(page).locator("img").last()).toHaveJSProperty("naturalWidth", 64);
  await expect(page.getByText(/kB used of/)).toBeVisible();

  await drop(page, { "alex.safetensors": lpipsAlex });
  const removeAddOn = button(page, "Remove LPIPS weights for AlexNet");
  await expect(removeAddOn).toBeVisible();
  await expectAccessible(page);
  await removeAddOn.click();
  await button(page, "Remove").click();
  await expect(page.getByText("LPIPS weights for AlexNet ·")).toHaveCount(0);
});

test("a picked or dropped folder's bad files are named, and names like HTML stay text", {
  tag: "@core",
}, async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const folder = test.info().outputPath("scans");
  const files = {
    ...pairs("hr", "lr"),
    "hr/4.png": scene(4, 64),
    "lr/4.png": scene(4, 27),
    [`hr/${markup}.png`]: scene(5, 64),
    [`lr/${markup}.png`]: reduced(scene(5, 64), 2),
    [`hr/${markup}.txt`]: "notes",
    "hr/.DS_Store": "",
  };
  for (const { path, read } of await filesOf(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), await read());
  }
  await openStudio(page, "data");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Choose a folder").click(),
  ]);
  await chooser.setFiles(folder);

  await expect(thumbnails(page)).toHaveCount(4);
  await expect(thumbnails(page).filter({ hasText: markup })).toHaveCount(1);
  await button(page, "See why").click();
  const problems = page.locator(".problem-list li");
  await expect(problems).toHaveCount(3);
  await expect(problems.filter({ hasText: "lr/4.png" })).toContainText("27×27");
  await expect(problems.filter({ hasText: `${markup}.txt` })).toContainText("It is not a PNG");

  await button(page, "Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill(markup);
  await page.keyboard.press("Enter");
  await expect(title(page)).toHaveText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await page.getByRole("button", { name: /^Delete / }).click();
  await expect(page.getByText("No run or study uses it.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(button(page, "Try the sample")).toBeVisible();

  await dropFromDisk(page, folder);
  await expect(datasets(page)).toHaveText([/^scans4 pairs/]);
});

test("an unusable drop gives the remedy, an ambiguous one asks, and history keeps the place", async ({
  page,
}) => {
  await openStudio(page, "data");
  await drop(page, { "letters.zip": await zipOf({ "a.txt": "Dear" }) });
  await expect(page.getByRole("alert")).toContainText("letters has no usable picture. Bring a folder or zip");

  await drop(page, { "days.zip": await zipOf(pairs("monday", "tuesday")) });
  await button(page, "LR is in tuesday").click();
  await expect(fact(page, "Scale")).toHaveText("×2");
  await expect(page.getByRole("alert")).toHaveCount(0);

  const [first, second] = await filesOf(scenes(2, (index) => `${index}.png`));
  await drop(page, { [first.path]: await first.read(), [second.path]: await second.read() });
  await expect(title(page)).toHaveText("Pictures");
  await page.goBack();
  await expect(title(page)).toHaveText("days");
  await page.reload();
  await expect(title(page)).toHaveText("days");
  await page.goForward();
  await expect(title(page)).toHaveText("Pictures");
});

test("a cancelled import leaves nothing, and a long list draws only what is in view", async ({ page }) => {
  const tiles = { "tiles.zip": await zipOf(scenes(100, (index) => `tile ${index + 1}.png`, 16)) };
  // The import cannot end before the codec arrives.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.context().route(/magick.*\.wasm/, (route) => released.then(() => route.continue()));
  await openStudio(page, "data");
  await drop(page, tiles);
  await expect(page.getByRole("progressbar", { name: "Checking pictures" })).toContainText("0 of 100");
  await button(page, "Cancel").click();
  release();
  await expect(button(page, "Try the sample")).toBeVisible();

  await drop(page, tiles);
  await expect(datasets(page)).toHaveText([/^tiles100 pictures/]);
  await page.getByRole("region", { name: "Pictures" }).press("End");
  await expect(thumbnails(page).last()).toContainText("tile 100");
  expect(await thumbnails(page).count()).toBeLessThan(50);
});

test("waiting LR files outlast a failed import, and a drop on Add files joins the dataset", async ({
  page,
}) => {
  await page.addInitScript(() => {
    StorageManager.prototype.persist = async () => {
      StorageManager.prototype.persisted = async () => true;
      return true;
    };
  });
  await openStudio(page, "data");
  await drop(page, { "DIV2K_train_LR_bicubic_X2.zip": await div2k("train", [1, 2, 3], "LR") });
  await expect(page.getByText("Bring their HR pictures too")).toBeVisible();
  await drop(page, { "DIV2K_train_HR.zip": await zipOf({ "DIV2K_train_HR/0001.png": "cut" }) });
  await expect(page.getByText("has no usable picture")).toBeVisible();
  await drop(page, { "DIV2K_train_HR.zip": await div2k("train", [1, 2, 3], "HR") });
  await expect(datasets(page)).toHaveText([/^DIV2K3 pairs/]);
  await expect(page.getByText("The browser keeps it until you delete it.")).toBeVisible();

  await button(page, "Add files").click();
  await drop(page, { "more.zip": await zipOf(div2kSplit("valid", [801])) });
  await expect(datasets(page)).toHaveText([/^DIV2K4 pairs/]);
});
