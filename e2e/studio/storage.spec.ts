import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { Draws } from "../../src/recipe/random";
import { zipOf } from "../../src/testing/picture-files";
import { drop, expect, openStudio, test } from "./studio";

const source = join(import.meta.dirname, "../../src");

/** Tells what the last page left, then saves for ever. Save n is filled with the number n. */
const SAVER = `
  import { indexedDbBytes } from "./storage/indexed-db";
  const store = indexedDbBytes();
  const numbersIn = async (key) => [...new Set(new Uint32Array((await store.get(key))?.buffer))];
  async function saveFrom(first) {
    for (let n = first; ; n++) {
      const bytes = new Uint8Array(new Uint32Array(125_000).fill(n).buffer);
      await store.put([["run/summary", bytes.subarray(0, 4)], ["run/checkpoint", bytes]]);
      window.saved = n;
    }
  }
  window.takeOver = async () => {
    while (!(await store.lock("run")));
    const left = { summary: await numbersIn("run/summary"), checkpoint: await numbersIn("run/checkpoint") };
    saveFrom((left.summary[0] ?? 0) + 1);
    return left;
  };`;

test("a tab closed at 50 random moments of saving leaves a whole save, no older than it reported", async ({
  context,
}) => {
  const [{ text }] = buildSync({
    stdin: { contents: SAVER, resolveDir: source },
    bundle: true,
    write: false,
  }).outputFiles;
  await context.route("**/saver", (route) =>
    route.fulfill({ contentType: "text/html", body: `<script>${text}</script>` }),
  );
  const draws = new Draws(1, "moments");
  let reported = 0;
  for (let closed = 0; closed <= 50; closed++) {
    const page = await context.newPage();
    await page.goto("saver");
    const { summary, checkpoint } = await page.evaluate("takeOver()");
    if (closed > 0) {
      expect(checkpoint).toEqual([summary[0]]);
      expect(summary[0]).toBeGreaterThanOrEqual(reported);
    }
    reported = await (await page.waitForFunction("window.saved")).jsonValue();
    await page.waitForTimeout(draws.uniform(0, 30));
    await page.close();
  }
});

test("every kind of picture file is decoded in the browser too", async ({ page }) => {
  const fixtures = join(source, "image/fixtures");
  const names = readdirSync(fixtures).filter((name) => !/^(expected|float|signed)\./.test(name));
  await openStudio(page, "data");
  const contents = names.map((name, index) => [
    `${index}.${name.split(".")[1]}`,
    readFileSync(join(fixtures, name)),
  ]);
  await drop(page, { "kinds.zip": await zipOf(Object.fromEntries(contents)) });
  await expect(page.getByRole("region", { name: "Datasets" })).toContainText(`${names.length} pictures`);
});
