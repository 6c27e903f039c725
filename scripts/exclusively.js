import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "./run.js";

/** Of several processes that want the same job done, one does it and the others wait. */
export async function exclusively(job, isDone, work) {
  if (isDone()) return;
  const lockFile = join(root, `.${job}.lock`);
  while (!take(lockFile)) await setTimeout(500);
  try {
    if (!isDone()) await work();
  } finally {
    rmSync(lockFile, { force: true });
  }
}

function take(lockFile) {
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
