// Imports generated datasets and draws patches from them, at a tenth of each size and in full:
//   npx tsx e2e/bench/data.ts [large|tiles] [SHARE]
// Each measurement has a process of its own, with the command line's picture threads. Then the built studio imports it.

import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { pictureWorkFor } from "../../src/cli/picture-threads";
import { listFiles } from "../../src/datasets/files-node";
import { PatchPool } from "../../src/datasets/pool";
import { planPool } from "../../src/datasets/pool-plan";
import { Rota } from "../../src/datasets/rota";
import { encodePicture } from "../../src/image/codec";
import { changeRecipe } from "../../src/recipe/parse";
import { openFiles, scene } from "../../src/testing/picture-files";

const sets = {
  large: { count: 800, width: 2040, height: 1356 },
  tiles: { count: 20_000, width: 96, height: 96 },
};
/** The other files are hard links to these, and take as long to decode. */
const DISTINCT_FILES = 4;
const STEPS = 2000;

async function generate({ count, width, height }, folder) {
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const path = join(folder, `${index}.png`);
    if (index >= DISTINCT_FILES) linkSync(join(folder, `${index % DISTINCT_FILES}.png`), path);
    else writeFileSync(path, await encodePicture(scene(index, width, height), "png"));
  }
}

/** Things done in a second on the clock, and in a second of one core, which other programs disturb less. */
async function rateOf(count, work) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const perSecond = (seconds) => Number((count / seconds).toPrecision(3));
  return `${perSecond((performance.now() - start) / 1e3)} (${perSecond((user + system) / 1e6)} a core)`;
}

async function measure(folder) {
  const files = await listFiles([folder]);
  const work = pictureWorkFor(files);
  let data = { dataset: { items: [] } };
  const imported = await rateOf(files.length, async () => {
    data = { ...(await openFiles(files, { work, onThumbnail() {} })), work };
  });

  const { items } = data.dataset;
  const recipe = changeRecipe({ scale: 4 });
  const pool = new PatchPool(data, items, recipe);
  const drawFrom = (first) =>
    rateOf(STEPS * recipe.batch, async () => {
      for (let step = first; step < first + STEPS; step++) await pool.batch(step);
    });
  const rota = new Rota(planPool(items, recipe), recipe.seed);
  const uses = items.map(() => 0);
  for (let patch = 0; patch < STEPS * recipe.batch; patch++) uses[rota.turnAt(patch).picture]++;
  return {
    pictures: items.length,
    "imported/s": imported,
    "patches/s, first 2,000 steps": await drawFrom(0),
    "patches/s, next 2,000": await drawFrom(STEPS),
    "uses of a picture": `${Math.min(...uses)} to ${Math.max(...uses)}`,
    "peak MB": Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

/** Imports, scrolls through the list, and trains a little. */
async function inTheStudio(folder) {
  // Loaded here, so that Playwright is no part of the measured processes' memory.
  const [{ button, gauged, inStudio, longestTask }, { dropFromDisk }] = await Promise.all([
    import("./browser"),
    import("../studio/studio"),
  ]);
  return inStudio("?backend=wasm#/data", async (page) => {
    await page.getByRole("heading").first().waitFor();
    const { result, before, peak } = await gauged(page, async () => {
      const began = performance.now();
      await dropFromDisk(page, folder);
      await page.getByRole("region", { name: "Pictures" }).hover();
      const seconds = (performance.now() - began) / 1000;
      await longestTask(page);
      for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, 500);
      const scrolling = await longestTask(page);
      await button(page, "Train on this").click();
      await button(page, "Start training").click();
      await page.getByText(/^Training, step \d{3}/).waitFor();
      return { seconds, scrolling };
    });
    return {
      "studio: imported/s": Number((readdirSync(folder).length / result.seconds).toPrecision(3)),
      "longest task in its list": result.scrolling,
      "browser MB": `${Math.round(before / 1e6)} to ${Math.round(peak / 1e6)}`,
    };
  });
}

async function compare(names, shares) {
  const outdir = join(import.meta.dirname, "../../node_modules/.cache/sr-studio/bench-data");
  const entryPoints = {
    data: import.meta.filename,
    "picture-thread": join(import.meta.dirname, "../../src/cli/picture-thread.ts"),
  };
  await build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
  const root = mkdtempSync(join(tmpdir(), "sr-studio-"));
  const rows = {};
  try {
    for (const name of names) {
      for (const share of shares) {
        const folder = join(root, `${name} ${share}`);
        await generate({ ...sets[name], count: Math.round(sets[name].count * share) }, folder);
        const measured = execFileSync(process.execPath, [join(outdir, "data.js"), "--measure", folder]);
        rows[`${name} × ${share}`] = { ...JSON.parse(String(measured)), ...(await inTheStudio(folder)) };
      }
    }
  } finally {
    rmSync(root, { recursive: true });
  }
  console.table(rows);
}

const [first, second] = process.argv.slice(2);
if (first === "--measure") {
  const row = JSON.stringify(await measure(second));
  process.stdout.write(row, () => process.exit()); // The picture threads would keep it alive.
} else {
  await compare(first ? [first] : Object.keys(sets), second ? [Number(second)] : [0.1, 1]);
}
