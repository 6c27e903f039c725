import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exclusively } from "./exclusively.js";
import { licencesOf } from "./licences.js";
import { root } from "./run.js";

const studio = join(root, "dist", "studio");
const stampFile = join(root, "dist", "studio.stamp");

function sourceStamp() {
  const inside = (folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
  const hash = createHash("sha256");
  for (const path of [
    "index.html",
    "vite.config.ts",
    "package-lock.json",
    ...["src", "public"].flatMap(inside),
  ]) {
    hash.update(`${path} ${statSync(join(root, path)).mtimeMs}\n`);
  }
  return hash.digest("hex");
}

/** Builds dist/studio, unless it is as new as the source. */
export function buildStudio() {
  const stamp = sourceStamp();
  const isCurrent = () => [studio, stampFile].every(existsSync) && readFileSync(stampFile, "utf8") === stamp;
  return exclusively("build", isCurrent, async () => {
    console.error("Building the studio…");
    rmSync(stampFile, { force: true });
    const modules = new Set();
    const noteModules = {
      name: "note-modules",
      renderChunk: (_code, chunk) => addAll(modules, chunk.moduleIds),
    };
    // Vite keeps a NODE_ENV that is already set, as under Vitest, and would then bundle React's debugging build.
    process.env.NODE_ENV = "production";
    const { build } = await import("vite");
    await build({
      root,
      logLevel: "error",
      plugins: [noteModules],
      worker: { plugins: () => [noteModules] },
    });
    writeFileSync(join(studio, "licences.txt"), licencesOf(modules));
    writeFileSync(stampFile, stamp);
  });
}

function addAll(set, values) {
  for (const value of values) set.add(value);
}
