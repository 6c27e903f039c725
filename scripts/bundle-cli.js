import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "./run.js";

const bundles = join(root, "dist", "cli");

/**
 * Bundles the command line into dist/cli/NAME and returns its main file. Without a name it is named for its
 * contents, so a running job keeps its code when the source changes, and parallel callers cannot clash.
 */
export async function bundleCli(name) {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ["src/cli/main.ts", "src/cli/picture-thread.ts"],
    outdir: bundles,
    external: Object.keys(dependencies),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    write: false,
    logLevel: "silent",
  });
  const hash = createHash("sha256");
  for (const { contents } of outputFiles) hash.update(contents);
  const folder = join(bundles, name ?? hash.digest("hex").slice(0, 12));
  if (name) rmSync(folder, { recursive: true, force: true });
  if (!existsSync(folder)) publish(outputFiles, folder);
  return join(folder, "main.js");
}

/** The folder appears whole or not at all. */
function publish(files, folder) {
  mkdirSync(bundles, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  for (const { path, contents } of files) writeFileSync(join(draft, basename(path)), contents);
  try {
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (!existsSync(folder)) throw error;
  }
}
