// Installs the packages when some are missing. It runs on a fresh clone, so it uses none itself.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root, run } from "./run.js";

const lockFile = join(root, ".install.lock");

const packagesIn = (file) => JSON.parse(readFileSync(join(root, file), "utf8")).packages;

/** npm writes its own list into node_modules once an installation is whole. */
function isCurrent() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(join(root, record))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

function takeLock() {
  try {
    writeFileSync(lockFile, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (error.code !== "EEXIST") throw error;
  }
  try {
    process.kill(Number(readFileSync(lockFile, "utf8")), 0);
  } catch (error) {
    if (error.code === "ESRCH") rmSync(lockFile, { force: true }); // Its holder was killed.
  }
  return false;
}

/** Of several processes that call this at once, one installs and the others wait. */
export async function ensureInstalled() {
  if (isCurrent()) return;
  while (!takeLock()) await setTimeout(500);
  try {
    if (isCurrent()) return;
    console.error("Installing packages…");
    // No package needs its install script, and our own `prepare` would build everything.
    run("npm install --no-save --include=dev --ignore-scripts --loglevel=error", { stdio: ["ignore", 2, 2] });
  } finally {
    rmSync(lockFile, { force: true });
  }
}
