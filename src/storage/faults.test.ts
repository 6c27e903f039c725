// Real processes, which are killed or run out of room while they save.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Draws } from "../recipe/random";
import { scratchFolder } from "../testing/stores";
import { claim, InUseError } from "./byte-store";
import { diskBytes } from "./disk-node";

/** Saves for ever. Save n is `growth` × n kB larger than 500 kB, and is filled with the number n. */
const SAVER = `
  import { claim } from "./byte-store";
  import { diskBytes } from "./disk-node";
  const [folder, growth] = process.argv.slice(2);
  const store = diskBytes(folder);
  await claim(store, "run");
  for (let n = 1; ; n++) {
    const words = new Uint32Array(125_000 + 250 * growth * n).fill(n);
    await store.put([["summary", new Uint8Array(words.buffer, 0, 4)], ["checkpoint", new Uint8Array(words.buffer)]]);
    console.log(n);
  }`;

// Under node_modules, where it can find the locking package.
const program = join(import.meta.dirname, "../../node_modules/.cache/sr-studio/saver.mjs");
beforeAll(() => {
  const stdin = { contents: SAVER, resolveDir: import.meta.dirname };
  buildSync({ stdin, outfile: program, bundle: true, format: "esm", platform: "node", packages: "external" });
});

function start(command, ...values) {
  const child = spawn(command, values);
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return { child, ended: once(child, "close").then(() => output) };
}

/** The number in a stored file, which must be the same all through it. */
async function savedNumber(folder, key, bytes) {
  const words = new Uint32Array(new Uint8Array(await diskBytes(folder).get(key)).buffer);
  expect([words.byteLength, words.every((word) => word === words[0])]).toEqual([bytes, true]);
  return words[0];
}

test("a process killed at 50 random moments leaves its last save or the next, whole, and frees its lock", async () => {
  const draws = new Draws(1, "moments");
  const folder = scratchFolder();
  let midSave = 0;
  for (let kill = 0; kill < 50; kill++) {
    const { child, ended } = start(process.execPath, program, folder, "0");
    await once(child.stdout, "data");
    await expect(claim(diskBytes(folder), "run")).rejects.toThrow(InUseError);
    await setTimeout(draws.uniform(0, 15));
    child.kill("SIGKILL");
    const reported = Number((await ended).trim().split("\n").at(-1));
    expect([reported, reported + 1]).toContain(await savedNumber(folder, "checkpoint", 500_000));
    if (readdirSync(folder).length > 3) midSave++;
  }
  expect(midSave).toBeGreaterThan(0);
  await (await claim(diskBytes(folder), "run"))();
  expect(readdirSync(folder)).toEqual([".lock", "checkpoint", "summary"]);
});

test("a save that finds no room says so, and leaves the one before", async () => {
  const folder = scratchFolder();
  const { ended } = start(
    "bash",
    "-c",
    'ulimit -f 1000 && exec "$@"',
    "bash",
    process.execPath,
    program,
    folder,
    "200",
  );
  expect(await ended).toMatch(/^1\n2\n.*StorageFullError: There is no room on the disk/s);
  expect([await savedNumber(folder, "summary", 4), await savedNumber(folder, "checkpoint", 900_000)]).toEqual(
    [2, 2],
  );
  expect(readdirSync(folder)).toEqual([".lock", "checkpoint", "summary"]);
});
