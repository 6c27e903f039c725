import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

const DRIVER = "vk_swiftshader_icd.json";
const CHROMIUM_FOLDERS = [
  "/usr/lib/chromium",
  "/usr/lib64/chromium-browser",
  "/usr/lib/chromium-browser",
  "/opt/google/chrome",
];

/** Points Dawn at the software adapter that comes with Chromium, unless VK_ICD_FILENAMES names a driver. */
export async function offerSwiftShader(): Promise<void> {
  if (process.env.VK_ICD_FILENAMES) return;
  const driverIn = (folders: string[]) => folders.map((folder) => join(folder, DRIVER)).find(existsSync);
  const besides = (program = "") => (existsSync(program) ? [dirname(realpathSync(program))] : []);
  const driver =
    driverIn([...besides(process.env.CHROMIUM_PATH), ...CHROMIUM_FOLDERS]) ??
    driverIn(besides((await import("@playwright/test")).chromium.executablePath()));
  if (driver) process.env.VK_ICD_FILENAMES = driver;
}
