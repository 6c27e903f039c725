import type { Page } from "@playwright/test";
import Papa from "papaparse";
import { smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { downloadOf, drop, expect, expectAccessible, goTo, openStudio, test } from "./studio";
import { button, div2kZip } from "./training";

const base = { modelSettings: { channels: 12, convs: 1 }, batch: 4, patch: 12, steps: 30 };

const link = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Studies" }).getByRole("link", { name });

async function openWithData(page: Page) {
  await openStudio(page, "compare");
  await expect(button(page, "Use the sample pictures")).toBeVisible();
  await drop(page, { "DIV2K.zip": div2kZip });
  await expect(page.getByRole("heading", { name: "DIV2K", exact: true })).toBeVisible();
  await goTo(page, "Compare");
  await expect(link(page, "New study")).toBeVisible();
}

async function fillForm(page: Page, study: { title: string; [key: string]: unknown }) {
  await drop(page, { "study.json": JSON.stringify(study) });
  await expect(page.getByLabel("Title")).toHaveValue(study.title);
}

async function exportedRows(page: Page) {
  const { bytes } = await downloadOf(page, () => button(page, "Export CSV").click());
  return Papa.parse<Record<string, string>>(bytes.toString(), { header: true, skipEmptyLines: true }).data;
}

test("a queue of studies survives a reload, and the table tells noise from a real difference", async ({
  page,
}) => {
  page.on("dialog", (leaving) => leaving.accept());
  await openWithData(page);
  await page.getByLabel("Study", { exact: true }).selectOption("cutblur-inputs");
  await expect(page.getByText(/Compact S and M stand for/)).toBeVisible();
  await expect(page.getByText(/^About \d/)).toBeVisible();
  await page.getByText("The paper's size").click();
  await expect(page.getByText("Unlike the paper")).toBeHidden();
  await expect(page.getByText(/^About .* days$/)).toBeVisible();
  await expectAccessible(page);

  await fillForm(page, { title: "Endless", base: { ...base, steps: 1e6 }, arms: [{ name: "Only" }] });
  await button(page, "Start the study").click();
  await expect(page.getByText(/Only, seed 1: step \d/)).toBeVisible();

  const frozen = { optimizer: { adamRate: 1e-8, muonRate: 1e-7 } };
  await fillForm(page, {
    title: "Short",
    base,
    arms: [{ name: "Plain" }, { name: "Frozen", changes: frozen }],
  });
  await button(page, "Add an arm").click();
  const name = page.getByRole("group", { name: "Arm 3" }).getByLabel("Name");
  await name.fill("Plain");
  await expect(page.getByRole("alert")).toContainText('Two arms are named "Plain"');
  await name.fill("=Twin");
  await expectAccessible(page);
  await button(page, "Add to the queue").click();
  await expect(link(page, "Short")).toContainText("Waiting");

  await page.reload();
  await expect(link(page, "Short")).toContainText("Waiting");
  await link(page, "Endless").click();
  const progress = page.getByText(/Only, seed 1: step \d/);
  const step = async () => Number(/step ([\d,]+)/.exec(await progress.innerText())?.[1].replaceAll(",", ""));
  await expect.poll(step).toBeGreaterThan(100);
  const reached = await step();
  await button(page, "Pause").click();
  await expect(link(page, "Endless")).toContainText("Paused");
  await expect(link(page, "Short")).toContainText("Finished · 9 of 9 runs");

  await page.reload();
  await button(page, "Resume").click();
  expect(await step()).toBeGreaterThanOrEqual(reached);
  await page.getByRole("button", { name: /^Delete / }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(link(page, "Endless")).toBeHidden();

  await expect(page.getByRole("row", { name: "=Twin 3" })).toContainText(
    "+0.00 (+0.00 to +0.00) no clear difference",
  );
  await expect(page.getByRole("row", { name: /^Frozen 3/ })).toContainText("worse");
  await expect(page.getByText("PSNR · Y, border 2")).toBeVisible();
  await expectAccessible(page);
  const twin = (await exportedRows(page)).filter(({ arm }) => arm === "'=Twin");
  expect(twin.map(({ weights, delta }) => `${weights} ${delta}`)).toEqual([
    "last 0",
    "best 0",
    "last 0",
    "best 0",
  ]);
  const markdown = await downloadOf(page, () => button(page, "Export Markdown").click());
  expect(markdown.bytes.toString()).toContain("worse than Plain");

  await button(page, "Inspect Frozen").click();
  await expect(button(page, "Remove Frozen · Short")).toBeVisible();
});

test("a table scores models on a test set under a chosen protocol and input", async ({ page }) => {
  await openWithData(page);
  await drop(page, { "tiny.safetensors": encodeModel(smallModel("compact-s", 2)) });
  await expect(page.getByRole("heading", { name: "tiny", exact: true })).toBeVisible();
  await goTo(page, "Compare");
  await link(page, "Table of models").click();
  await page.getByRole("button", { name: /^Remove (Photo|A missing)/ }).click();
  await button(page, "Add a model…").click();
  await page.getByRole("menuitem", { name: "tiny · Compact S ×2" }).click();
  await page.getByLabel("Protocol").selectOption("cutblur");
  await page.getByLabel("Input").selectOption("hr");
  await button(page, "Score").click();
  await expect(page.getByRole("row", { name: /^Bicubic/ })).toContainText(
    /×2, HR input∞1\.0000.*RGB, border 8/,
  );
  await expect(page.getByRole("row", { name: /^tiny/ })).toContainText(/\d s/);
  await expectAccessible(page);

  await page.getByLabel("Input").selectOption("lr");
  await page.getByLabel("Degradation").selectOption({ label: "JPEG" });
  await button(page, "Score").click();
  await page
    .getByRole("row", { name: /^tiny JPEG 10/ })
    .getByRole("button", { name: "1 picture" })
    .click();
  await expect(page.getByRole("dialog").getByRole("row", { name: "0801" })).toBeVisible();
  await button(page, "Close").click();
  await page.reload();
  const rows = await exportedRows(page);
  expect(rows.map(({ model, picture }) => `${model} ${picture}`)).toEqual([
    "Input 0801",
    "Input mean",
    "tiny 0801",
    "tiny mean",
  ]);

  await page.getByRole("group", { name: "Metrics" }).getByText("NIQE").click();
  await expect(page.getByRole("link", { name: "NIQE statistics" })).toBeVisible();
  await expect(button(page, "Score")).toBeDisabled();
});
