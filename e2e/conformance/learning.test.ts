// What a correct trainer reaches with its defaults. The same recipes in PyTorch set these figures.
import { expect, test } from "vitest";
import { workspace } from "../cli/workspace";
import { dataPath } from "./data";

const cli = await workspace();
const set5 = dataPath("benchmark", "Set5");
const onT91 = (command) => [...command.split(" "), "--data", dataPath("train", "T91"), "--val", set5];
const runs = ["webgpu", "wasm"].flatMap((backend) => [1, 2, 3].map((seed) => [backend, seed]));

test.each(runs)("400 steps on %s reach 36.4 dB on Set5 with seed %i", async (backend, seed) => {
  const recipe = "--model compact-s --scale 2 --steps 400 --batch 16 --patch 24 --augment none";
  const run = await cli.json(
    onT91(`train ${recipe} --backend ${backend} --seed ${seed} --out ${backend}${seed}`),
  );
  expect(run.backend).toBe(backend);
  expect(run.baselinePsnr).toBeCloseTo(33.67, 2);
  expect(run.psnr).toBeGreaterThanOrEqual(36.4);
});

test("CutBlur stops the sharpening of what is already sharp, and costs little on LR input", async () => {
  const { rows } = await cli.json(
    onT91("study --preset cutblur-alone-small --seeds 2 --backend webgpu --out cutblur"),
  );
  const gainOn = (input) =>
    rows.find(({ arm, test, metric }) => arm === "CutBlur" && test === input && metric === "psnr").last
      .difference.delta;
  expect(gainOn("HR input")).toBeGreaterThanOrEqual(15);
  expect(gainOn("×2 input")).toBeGreaterThanOrEqual(2);
  expect(gainOn("LR input")).toBeGreaterThanOrEqual(-0.3);
});

test("eudc-quick reaches 30.2 dB on Set5 at ×4", async () => {
  const run = await cli.json(onT91("train --preset eudc-quick --backend webgpu --out eudc"));
  expect(run.psnr).toBeGreaterThanOrEqual(30.2);
});

test.each([
  ["x2", 36.8],
  ["x4", 30.6],
])("the bundled %s model reaches %f dB on Set5, which it never saw", async (name, target) => {
  const weights = new URL(`../../public/models/${name}.safetensors`, import.meta.url).pathname;
  const { mean } = await cli.json(["eval", "--weights", weights, "--data", set5]);
  expect(mean.psnr).toBeGreaterThanOrEqual(target);
});
