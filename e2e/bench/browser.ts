// The built studio in a fresh Chromium, with gauges. The memory gauge reads /proc, so it needs Linux.
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Browser, chromium, type Page } from "@playwright/test";
import sirv from "sirv";
import config from "../../playwright.config";

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

// As text, because the compiler adds helpers to a function that the browser would not know.
const WATCH_PAGE = `self.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: "longtask" });
  addEventListener("pointerup", () => performance.mark("click"), true);`;

/** The profile lies on disk, as a user's does. A private window would keep IndexedDB in memory. */
export async function inStudio<Result>(
  address: string,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  const server = createServer(sirv("dist/studio")).listen(0, "127.0.0.1");
  await once(server, "listening");
  const profile = await mkdtemp(join(tmpdir(), "sr-studio-profile-"));
  const { launchOptions, viewport } = config.use;
  const context = await chromium.launchPersistentContext(profile, { ...launchOptions, viewport });
  try {
    const [page] = context.pages();
    page.setDefaultTimeout(600_000);
    await page.addInitScript(WATCH_PAGE);
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${address}`);
    return await use(page);
  } finally {
    await context.close();
    server.close();
    await rm(profile, { recursive: true });
  }
}

/** Since the last call. The browser reports only tasks of 50 ms or more. */
export async function longestTask(page: Page): Promise<string> {
  const longest = await page.evaluate<number>("[longestTask, (longestTask = 0)][0]");
  return longest ? `${longest.toFixed(0)} ms` : "under 50 ms";
}

/** The bytes of all the browser's processes, with shared pages counted once, before `work` and at its peak. */
export async function gauged<Result>(page: Page, work: () => Promise<Result>) {
  const session = await (page.context().browser() as Browser).newBrowserCDPSession();
  async function measure(): Promise<number> {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const reports = processInfo.map(({ id }) => readFile(`/proc/${id}/smaps_rollup`, "utf8").catch(() => ""));
    return (await Promise.all(reports)).reduce(
      (sum, text) => sum + 1024 * Number(/^Pss:\s+(\d+)/m.exec(text)?.[1] ?? 0),
      0,
    );
  }
  const samples = [measure()];
  const before = await samples[0];
  const sampling = setInterval(() => samples.push(measure()), 500);
  const result = await work().finally(() => clearInterval(sampling));
  return { result, before, peak: Math.max(...(await Promise.all(samples))) };
}
