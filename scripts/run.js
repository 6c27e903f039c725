import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a fixed command line in the project's folder, and throws if it fails. */
export function run(command, options = {}) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: "inherit", ...options });
  if (status !== 0) throw new Error(`"${command}" failed. Its output, above, says why.`);
}
