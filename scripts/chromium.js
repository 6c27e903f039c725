import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The machine's Chromium. Undefined leaves it to Playwright's own. */
export const machineChromium =
  process.env.CHROMIUM_PATH ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name)))
    .find(existsSync);
