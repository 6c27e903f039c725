// Each feature through the command line, on a small input and a large one, from the start of the process to its end.
//   npx tsx e2e/bench/features.ts [--backend auto|webgpu|wasm] [--assets DIR]

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { encodePicture } from "../../src/image/codec";
import { scene } from "../../src/testing/picture-files";
import { toMarkdown } from "../../src/training/tables";
import { scratch, timeCli } from "./cli";

const { values: flags } = parseArgs({
  options: { backend: { type: "string", default: "auto" }, assets: { type: "string" } },
});

const sizes = {
  small: { width: 256, height: 256, model: "compact-s" },
  large: { width: 2040, height: 1356, model: "compact" },
};
type Size = keyof typeof sizes;

const on = `--backend ${flags.backend}`;
const photo = `--weights ${resolve("public/models/x4.safetensors")} ${on}`;
const score = (size: Size, metric: string) =>
  `score ${size}/0.png --reference ${size}/1.png --metrics ${metric} ${on}`;
const oneStep = (size: Size) =>
  `--data small --no-val --model ${sizes[size].model} --steps 1 --batch 2 ${on}`;
const exported = (format: string) => (size: Size) =>
  `export --weights ${size}-first/model.safetensors --format ${format} --out ${size}-${format}`;

const features: Record<string, (size: Size) => string> = {
  "Check two pictures": (size) => `inspect ${size}`,
  "Upscale ×4 to that size": (size) => `upscale ${size}-lr.png ${photo} --out ${size}-up.png`,
  "Uncertainty, 20 passes": (size) => `uncertainty ${size}-lr.png ${photo} --out ${size}-maps`,
  "Validate on two pictures": (size) => `eval --data ${size} ${photo}`,
  PSNR: (size) => score(size, "psnr"),
  SSIM: (size) => score(size, "ssim"),
  ...(flags.assets && {
    NIQE: (size) => `${score(size, "niqe")} --assets ${resolve(flags.assets)}`,
    "LPIPS, SqueezeNet": (size) =>
      `${score(size, "lpips")} --lpips-net squeeze --assets ${resolve(flags.assets)}`,
  }),
  "Tune, take a step and save": (size) => `train ${oneStep(size)} --out ${size}-first`,
  "The same, once tuned": (size) => `train ${oneStep(size)} --out ${size}-second`,
  "Pack the checkpoint": (size) => `pack ${size}-first --out ${size}.srrun`,
  "Export for chaiNNer": exported("chainner"),
  "Export ONNX": exported("onnx"),
  "Export for tfjs": exported("tfjs"),
};

for (const [size, { width, height }] of Object.entries(sizes)) {
  mkdirSync(join(scratch, size));
  const save = async (path: string, seed: number, shrink = 1) =>
    writeFileSync(
      join(scratch, path),
      await encodePicture(scene(seed, width / shrink, height / shrink), "png"),
    );
  await Promise.all([save(`${size}/0.png`, 0), save(`${size}/1.png`, 1), save(`${size}-lr.png`, 0, 4)]);
}

const secondsOf = (command: string) => `${timeCli(command).seconds.toFixed(1)} s`;
const rows = Object.entries(features).map(([name, command]) => [
  name,
  secondsOf(command("small")),
  secondsOf(command("large")),
]);
const header = Object.values(sizes).map(({ width, height, model }) => `${width}×${height}, or ${model}`);
console.log(toMarkdown(["Feature", ...header], [["Start", secondsOf("list networks"), ""], ...rows]));
