import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scene } from "../../src/testing/picture-files";
import { offerSwiftShader } from "../../src/testing/swiftshader";
import { expectToSurviveKills } from "./kills";
import { main, workspace } from "./workspace";

const cli = await workspace();
const train = "train --data photos --recipe tiny.json";
const losable = {
  through: [process.execPath, "--import", new URL("lose-device.js", import.meta.url).href, main],
};

test("a running run has one writer, and Ctrl-C saves it", async () => {
  const first = cli.start(`${train} --steps 1000000 --out busy --json`);
  await first.says(/to train on/);
  expect(await cli.refusal("resume busy")).toMatch(/busy is in use by another process/);
  expect(await cli.refusal(`${train} --out busy`)).toMatch(/already holds a run.*sr-studio resume busy/);

  first.child.kill("SIGINT");
  const { status, stdout, stderr } = await first.ended;
  const { step } = JSON.parse(stdout);
  expect([status, cli.checkpoint("busy").step]).toEqual([130, step]);
  expect(step).toBeGreaterThan(0);
  expect(stderr).toContain(`saved at step ${step}`);

  const finished = await cli.json("resume busy --finish");
  expect(finished.finished).toBe(true);
  expect(finished.step).toBeGreaterThan(step);
});

test("a killed run always has a whole checkpoint, and ends as an unbroken one does", () =>
  expectToSurviveKills(cli, 5));

test("a full disk is named, and costs no earlier checkpoint", async () => {
  await cli.json(`${train} --out full --stop-at 2`);
  const files = () => cli.filesIn("full").map((name) => [name, readFileSync(cli.at("full", name))]);
  const before = files();
  // The kernel refuses to let any file grow past 8 blocks.
  const through = ["sh", "-c", 'ulimit -f 8 && exec "$@"', "sh", process.execPath, main];
  expect(await cli.refusal("resume full", { through })).toMatch(/no room on the disk/);
  expect(files()).toEqual(before);
});

test("a batch that is too large for WASM's heap is split", async () => {
  await cli.write({ "large/0.png": scene(0, 512) });
  const sizes = "--scale 4 --batch 160 --patch 128 --steps 1";
  expect(await cli.json(`train --data large --recipe tiny.json ${sizes} --no-val --out split`)).toMatchObject(
    { step: 1 },
  );
});

test("a run goes on by itself when its GPU device is lost", async () => {
  await offerSwiftShader();
  const run = cli.start(`${train} --steps 30 --no-val --out lost --backend webgpu --json`, losable);
  await run.says(/to train on/);
  run.child.kill("SIGUSR2");
  const { status, stdout, stderr } = await run.ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/The GPU was lost/);
  expect(JSON.parse(stdout)).toMatchObject({ step: 30, backend: "webgpu" });

  await cli.json(`${train} --steps 30 --no-val --out kept --backend webgpu`);
  expect(cli.checkpoint("lost").weights).toEqual(cli.checkpoint("kept").weights);
});

test("a table of scores goes on from its last cell when the GPU device is lost", async () => {
  await offerSwiftShader();
  await cli.json(`${train} --out scored`);
  await cli.write({ "wide/0.png": scene(7, 400, 200) });
  const command =
    "eval --weights scored/model.safetensors --weights bicubic --data photos --data wide --backend webgpu";
  const evaluation = cli.start(`${command} --json`, losable);
  await evaluation.says(/Scored/);
  evaluation.child.kill("SIGUSR2");
  const { status, stdout, stderr } = await evaluation.ended;
  expect([status, stderr]).toEqual([0, expect.stringMatching(/The GPU was lost/)]);
  const cells = ({ results }) => results.map(({ model, dataset, mean }) => ({ model, dataset, mean }));
  expect(cells(JSON.parse(stdout))).toEqual(cells(await cli.json(command)));
});

// Only Vulkan can be told to find no driver.
test.runIf(process.platform === "linux")(
  "with no adapter, auto says why it takes WASM, and a forced WebGPU fails and leaves nothing",
  async () => {
    const env = { VK_ICD_FILENAMES: cli.at("no-driver.json") };
    const { status, stderr } = await cli.start(`${train} --out auto --backend auto`, { env }).ended;
    expect([status, stderr]).toEqual([0, expect.stringMatching(/on wasm.*no adapter/s)]);
    expect(await cli.refusal(`${train} --out forced --backend webgpu`, { env })).toMatch(/no adapter/);
    expect(cli.filesIn(".").filter((name) => name.startsWith("forced"))).toEqual([]);
  },
);
