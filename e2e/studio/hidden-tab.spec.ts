import type { Browser } from "@playwright/test";
import config from "../../playwright.config";
import { expect, test } from "./studio";

const UNTHROTTLED = [
  "--disable-background-timer-throttling",
  "--disable-renderer-backgrounding",
  "--disable-backgrounding-occluded-windows",
];
test.use({ launchOptions: { ...config.use.launchOptions, ignoreDefaultArgs: UNTHROTTLED } });

/** Playwright keeps the pages that it knows visible, so this one is opened behind its back. */
async function openBareTab(browser: Browser, url: string) {
  const devTools = await browser.newBrowserCDPSession();
  const { browserContextId } = await devTools.send("Target.createBrowserContext");
  const { targetId } = await devTools.send("Target.createTarget", { url, browserContextId });
  const { sessionId } = await devTools.send("Target.attachToTarget", { targetId });
  const { windowId } = await devTools.send("Browser.getWindowForTarget", { targetId });
  return {
    hide: () => devTools.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } }),
    async evaluate(expression: string) {
      const reply = new Promise<{ message: string }>((answer) =>
        devTools.once("Target.receivedMessageFromTarget", answer),
      );
      const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression } });
      await devTools.send("Target.sendMessageToTarget", { sessionId, message });
      return JSON.parse((await reply).message).result?.result.value;
    },
  };
}

test("a hidden tab keeps training, and shows its progress in the title", async ({ browser, baseURL }) => {
  const { hide, evaluate } = await openBareTab(browser, `${baseURL}?backend=wasm`);
  const trySample = `[...document.querySelectorAll("button")].find((button) => button.textContent === "Try the sample")`;
  await expect.poll(() => evaluate(`${trySample}.click(), "pressed"`)).toBe("pressed");
  await hide();
  await expect.poll(() => evaluate("document.visibilityState"), { timeout: 15_000 }).toBe("hidden");
  await expect
    .poll(async () => Number(/(\d+)%/.exec(await evaluate("document.title"))?.[1]))
    .toBeGreaterThanOrEqual(5);
});
