// The command line in a scratch folder, with a tuning cache of its own.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleCli } from "../../scripts/bundle-cli.js";

const main = await bundleCli();

export const scratch = mkdtempSync(join(tmpdir(), "sr-studio-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** From the start of the process to its end. */
export function timeCli(command: string) {
  const began = performance.now();
  const output = execFileSync(process.execPath, [main, ...command.split(" "), "--json"], {
    cwd: scratch,
    env: { ...process.env, SR_STUDIO_CACHE: join(scratch, "cache") },
    stdio: "pipe",
    encoding: "utf8",
  });
  return { seconds: (performance.now() - began) / 1000, json: JSON.parse(output) };
}
