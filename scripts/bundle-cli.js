import { createHash, randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "./run.js";

const bundles = join(root, "dist", "cli");
/** Longer than any job that still has code to load. */
const KEPT_MILLISECONDS = 30 * 86_400_000;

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
  if (!existsSync(folder)) {
    publish(outputFiles, folder);
    prune();
  }
  return join(folder, "main.js");
}

/** The folder appears whole or not at all. */
function publish(files, folder) {
  const draft = `${folder}-${randomUUID()}`;
  mkdirSync(draft, { recursive: true });
  for (const { path, contents } of files) writeFileSync(join(draft, basename(path)), contents);
  try {
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (!existsSync(folder)) throw error;
  }
}

function prune() {
  for (const name of readdirSync(bundles).filter((name) => /^[\da-f]{12}/.test(name))) {
    const age = Date.now() - statSync(join(bundles, name), { throwIfNoEntry: false })?.mtimeMs;
    if (age > KEPT_MILLISECONDS) rmSync(join(bundles, name), { recursive: true, force: true });
  }
}
