import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scene, scenes } from "../../src/testing/picture-files";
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

const endless = `${train} --steps 1000000`;

test("a run outlives its terminal as under nohup, and its log", async () => {
  const run = cli.start(`${endless} --out detached --json`);
  await run.says(/to train on/);
  run.child.kill("SIGHUP");
  await run.says(/Training +\d+%/);
  run.child.stderr.destroy();
  run.child.kill("SIGINT");
  const { status, stdout } = await run.ended;
  expect([status, cli.checkpoint("detached").step]).toEqual([130, JSON.parse(stdout).step]);
});

test("a run whose folder is renamed never saves over the run that takes its name", async () => {
  const first = cli.start(`${endless} --seed 7 --out named`);
  await first.says(/to train on/);
  first.child.kill("SIGSTOP");
  renameSync(cli.at("named"), cli.at("renamed"));
  await cli.json(`${train} --out named`);
  first.child.kill("SIGCONT");
  first.child.kill("SIGTERM");
  expect((await first.ended).stderr).toMatch(/named was moved or deleted/);
  expect(["named", "renamed"].map((run) => cli.checkpoint(run).recipe.seed)).toEqual([1, 7]);
});

test("a picture that goes during a run costs no step, and the run can go on without it", async () => {
  await cli.write(scenes(3, (index) => `thinning/${index}.png`));
  const rereading = "--set degradation=realistic --steps 1000000 --no-val";
  const run = cli.start(`train --data thinning --recipe tiny.json ${rereading} --out thinned`);
  await run.says(/Training +\d+%/);
  rmSync(cli.at("thinning/1.png"));
  expect((await run.ended).stderr).toMatch(/thinning\/1.png: It is no longer there.*resume thinned/);
  const { step } = cli.checkpoint("thinned");
  expect(step).toBeGreaterThan(0);

  expect(await cli.refusal("resume thinned")).toMatch(/thinning\/1.png.*--skip-lost/);
  await cli.json(`resume thinned --skip-lost --stop-at ${step + 1}`);
  expect(await cli.json(`resume thinned --stop-at ${step + 2}`)).toMatchObject({ step: step + 2 });
});

test("a run that was killed in its first save can be started again", async () => {
  await cli.json(`${train} --out early`);
  await cli.write({ "cut/summary.json": cli.text("early/summary.json") });
  expect(await cli.json(`${train} --out cut`)).toMatchObject({ finished: true });
});

test("an edit of a run's recipe is neither ignored nor undone", async () => {
  await cli.json(`${train} --out edited --stop-at 2`);
  const file = cli.at("edited/recipe.json");
  writeFileSync(file, cli.text("edited/recipe.json").replace('"steps": 8', '"steps": 80'));
  expect(await cli.refusal("resume edited")).toMatch(/recipe.json has been edited/);
  renameSync(file, cli.at("longer.json"));
  expect(await cli.json("resume edited")).toMatchObject({ step: 8 });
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
