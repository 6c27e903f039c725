// Installs the packages when some are missing. It runs on a fresh clone, so it uses none itself.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { exclusively } from "./exclusively.js";
import { root, run } from "./run.js";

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

export const ensureInstalled = () =>
  exclusively("install", isCurrent, () => {
    console.error("Installing packages…");
    // No package needs its install script, and our own `prepare` would come back here.
    // Under `npm install --global GIT_URL`, npm's settings would send the packages elsewhere.
    const flags = "--no-save --include=dev --ignore-scripts --global=false --prefix . --loglevel=error";
    run(`npm install ${flags}`, { stdio: ["ignore", 2, 2] });
  });
