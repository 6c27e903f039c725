// What the tests of every screen share: a page that is watched for errors, and a user's gestures.

import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

/** Fails a test in which the page throws, breaks its security policy or asks another host for anything. */
export const test = base.extend<{ watched: undefined }>({
  watched: [
    async ({ context, baseURL }, use) => {
      const faults: string[] = [];
      context.on("weberror", (failure) => faults.push(failure.error().message));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      context.on("request", (request) => {
        const { origin } = new URL(request.url());
        if (origin !== new URL(baseURL ?? "").origin) faults.push(`Outside request: ${request.url()}`);
      });
      await use(undefined);
      expect(faults.filter((fault) => !fault.includes(DELIBERATE))).toEqual([]);
    },
    { auto: true },
  ],
});

/** In the message of an error that a test throws inside the page on purpose. */
export const DELIBERATE = "a deliberate fault";

/** Without a GPU, WASM is several times faster than a software adapter. */
export async function openStudio(page: Page, screen: string, backend: "wasm" | "webgpu" | "auto" = "wasm") {
  await page.goto(`?backend=${backend}#/${screen}`);
  await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
}

export const goTo = (page: Page, screen: string) =>
  page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name: screen }).click();

/** Drops files, by name, on the page. */
export async function drop(page: Page, files: Record<string, Uint8Array | string>) {
  const encoded = Object.entries(files).map(([name, content]) => [
    name,
    Buffer.from(content).toString("base64"),
  ]);
  await page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of entries) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

/** Drops as a file manager does, which is the only way to drop a folder. */
export async function dropFromDisk(page: Page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
}

/** The file that `action` makes the browser download. */
export async function downloadOf(page: Page, action: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return { name: download.suggestedFilename(), path, bytes: await readFile(path) };
}

/** Fails on any serious or critical violation that axe finds. */
export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`)).toEqual([]);
}
