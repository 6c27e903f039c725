import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { enabledAugments } from "../../src/recipe/augment-choice";
import { reduced, scene, scenes, zipOf } from "../../src/testing/picture-files";
import { workspace } from "./workspace";

const cli = await workspace();
await cli.write({ "held.zip": await zipOf({ "a.png": scene(10), "b.png": scene(11) }) });
const train =
  "train --data photos --val held.zip --recipe tiny.json --steps 20 --augment cutblur,blend --seed 3";
const trained = await cli.json(`${train} --set optimizer.ema=0.5 --out whole`);

test("train reports its run, and flags override the recipe", () => {
  // 12→8 and two 8→8 convolutions, their slopes, and 8→12.
  const parameters = (12 * 8 + 2 * 8 * 8 + 8 * 12) * 9 + (3 * 8 + 12) + 3 * 8;
  expect(trained).toMatchObject({ step: 20, parameters, backend: "wasm", adapter: expect.any(String) });
  const recipe = JSON.parse(cli.text("whole/recipe.json"));
  expect(recipe).toMatchObject({ steps: 20, batch: 4, seed: 3, optimizer: { ema: 0.5 } });
  expect(enabledAugments(recipe.augment).sort()).toEqual(["blend", "cutblur"]);
  expect(cli.text("whole/metrics.csv")).toMatch(/^step,loss,psnr,ssim\n1,[\d.]+,,\n/);
});

test("eval scores the model and bicubic as the run did, in a table", async () => {
  const models = "--weights whole/model.safetensors --weights bicubic";
  const { results } = await cli.json(`eval ${models} --data held.zip --data photos --out table.csv`);
  expect(results.map(({ images }) => images.length)).toEqual([2, 2, 4, 4]);
  expect(results[0].mean.psnr).toBeCloseTo(trained.psnr, 6);
  expect(results[1].mean.psnr).toBeCloseTo(trained.baselinePsnr, 6);
  expect(cli.text("table.csv")).toContain(
    `bicubic,0,held.zip,×2,"Y, border 2",mean,${results[1].mean.psnr},`,
  );
});

test("a run that is stopped, packed and resumed elsewhere ends as an unbroken one does", async () => {
  expect(await cli.json(`${train} --set optimizer.ema=0.5 --out part --stop-at 7`)).toMatchObject({
    step: 7,
  });
  await cli.json("pack part --out part.srrun");
  expect(await cli.refusal("resume part.srrun --out moved")).toMatch(/trained on "photos".*--data/);
  cpSync(cli.at("photos"), cli.at("renamed"), { recursive: true });
  const resumed = await cli.json(
    "resume part.srrun --out moved --data renamed --val held.zip --backend wasm",
  );
  expect(resumed).toMatchObject({ step: 20, psnr: trained.psnr });
  const modelIn = (run) => readFileSync(cli.at(run, "model.safetensors"));
  expect(modelIn("moved").equals(modelIn("whole"))).toBe(true);
});

test("--init starts from the model, and --hours ends by the clock", async () => {
  const tuned = await cli.json(
    "train --data photos --val held.zip --init whole/model.safetensors --hours 0.001 --out tuned",
  );
  expect(tuned).toMatchObject({ finished: true, parameters: trained.parameters });
  expect(JSON.parse(cli.text("tuned/recipe.json"))).toMatchObject({ fineTunes: "model", hours: 0.001 });
});

await cli.write({
  ...scenes(3, (index) => `pairs/hr/${index}.png`),
  ...Object.fromEntries([0, 1].map((index) => [`pairs/lr/${index}.png`, reduced(scene(index), 3)])),
  "pairs/lr/2.png": "not a picture",
});

test("inspect counts the pairs that are usable and names the rest", async () => {
  const found = await cli.json("inspect pairs");
  expect(found).toMatchObject({ items: 2, paired: true, scale: 3 });
  expect(found.problems).toContainEqual({
    file: "pairs/lr/2.png",
    reason: expect.stringMatching(/not a picture/),
  });
});

test("train takes the pairs' scale, names the bad file and trains on the rest", async () => {
  const { status, stderr } = await cli.start(
    "train --data pairs --steps 1 --batch 1 --patch 8 --no-val --out x3",
  ).ended;
  expect([status, stderr]).toEqual([0, expect.stringContaining("Skipped pairs/lr/2.png")]);
  expect(cli.checkpoint("x3")).toMatchObject({ spec: { scale: 3 }, pictures: { validation: [] } });
});

await cli.write({
  "edited.json": '\ufeff// Tried on Monday\r\n{ "steps": 0, }',
  "mine/summary.json": "{}",
  "mine/results.csv": "a,b",
  "cut.json": '{\n  "steps": 5\n  "batch": 2',
});

test.each([
  ["train --data photos --out x --recipe edited.json", /edited.json: steps: Too small/],
  ["train --data photos --out x --recipe cut.json", /cut.json is not JSON.* line 3, column 3/],
  ["trian", /Did you mean train/],
  ["train --data photos --out x --stpes 5", /Did you mean --steps/],
  ["train --data photos --out x --set optimizer.emma=1", /no setting "optimizer.emma"/],
  ["train --data nowhere --out x", /nowhere does not exist/],
  ["train --data photos --out x --patch 16 --set loss.perceptual=1", /VGG.*--assets/],
  ["train --data photos --out=", /--out is empty/],
  ["train --data photos --out tiny.json", /tiny.json is a file/],
  ["train --data photos --out mine", /mine already holds a summary.json/],
  ["study --preset cutblur-alone-small --data photos --out mine", /mine already holds a results.csv/],
  ["resume photos", /photos holds no run/],
])("%s is refused with its cause, and leaves nothing", async (command, cause) => {
  expect(await cli.refusal(command)).toMatch(cause);
  expect(cli.filesIn(".").filter((name) => /^x\/|photos\/\D/.test(name))).toEqual([]);
});

test("help has examples, and list gives the names that flags take", async () => {
  expect((await cli.start("help train").ended).stdout).toMatch(/--steps.*Examples:\n {2}sr-studio train/s);
  const { settings } = await cli.json("list settings");
  expect(settings).toContainEqual(expect.objectContaining({ name: "optimizer.ema", default: 0 }));
});
