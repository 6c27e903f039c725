// Runs the command line as a user does: in its own process, in a folder of generated files.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { bundleCli } from "../../scripts/bundle-cli.js";
import { decodePicture } from "../../src/image/codec";
import { filesOf, scenes } from "../../src/testing/picture-files";
import { smallRecipe } from "../../src/testing/runs";
import { decodeCheckpoint } from "../../src/training/checkpoint";

export const main = await bundleCli();

/** A process, with all that it has printed so far. */
export function launch([program, ...words], options) {
  const child = spawn(program, words, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...output }));
  const says = (pattern) =>
    expect.poll(() => output.stdout + output.stderr, { timeout: 100_000 }).toMatch(pattern);
  return { child, output, ended, says };
}

const wordsOf = (command) => (Array.isArray(command) ? command : command.split(" "));

/** It starts with four pictures in `photos`, and with `tiny.json`, a recipe that trains in a moment. */
export async function workspace() {
  const folder = mkdtempSync(join(tmpdir(), "sr-studio-"));
  const children = [];
  afterAll(() => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });
  const at = (...parts) => join(folder, ...parts);

  async function write(contents) {
    for (const file of await filesOf(contents)) {
      mkdirSync(dirname(at(file.path)), { recursive: true });
      writeFileSync(at(file.path), await file.read());
    }
  }
  await write({ ...scenes(4, (index) => `photos/${index}.png`), "tiny.json": JSON.stringify(smallRecipe()) });

  /** `through` is the start of the command line. Computing is on WASM, unless the command says otherwise. */
  function start(command, { through = [process.execPath, main], env = {} } = {}) {
    const words = wordsOf(command);
    const computes = /^(train|eval|score|study|upscale|uncertainty)$/.test(words[0]);
    const backend = computes && !words.includes("--backend") ? ["--backend", "wasm"] : [];
    const started = launch([...through, ...words, ...backend], {
      cwd: folder,
      env: { ...process.env, SR_STUDIO_CACHE: at(".cache"), ...env },
    });
    children.push(started.child);
    return started;
  }

  return {
    at,
    write,
    start,
    text: (path) => readFileSync(at(path), "utf8"),
    picture: (path) => decodePicture(readFileSync(at(path))),
    checkpoint: (run) => decodeCheckpoint(readFileSync(at(run, "checkpoint.safetensors"))),
    filesIn: (path) =>
      readdirSync(at(path), { recursive: true })
        .filter((name) => statSync(at(path, name)).isFile())
        .sort(),

    /** The command must succeed, with one JSON object as all of its standard output. */
    async json(command, options) {
      const { status, stdout, stderr } = await start([...wordsOf(command), "--json"], options).ended;
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    },

    /** The command must fail with one last line and no stack. Gives that line. */
    async refusal(command, options) {
      const { status, stderr } = await start(command, options).ended;
      expect(status, stderr).toBe(1);
      expect(stderr).not.toMatch(/^\s+at .*\.js:\d+/m);
      expect(stderr).toMatch(/(^|\n)error: [^\n]+\n$/);
      return stderr.trimEnd().split("\n").at(-1);
    },
  };
}
