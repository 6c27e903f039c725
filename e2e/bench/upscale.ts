// What upscaling costs.
//   npx tsx e2e/bench/upscale.ts browser PHOTO [--backend webgpu] [--cases 800x600x2]
// Large photos in the built studio: time, responsiveness and memory.
//   npx tsx e2e/bench/upscale.ts adaptive PICTURE… [--weights FILE] [--thresholds 0.5,1] [--rounds 3]
// Adaptive inference against the full network, on the pictures shrunk by the model's scale.

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "@playwright/test";
import type { BackendChoice } from "../../src/compute/engine";
import { openNodeEngine } from "../../src/compute/open-engine-node";
import { decodePicture, encodePicture } from "../../src/image/codec";
import { provideNodeCodec } from "../../src/image/codec-node";
import { cropToMultiple } from "../../src/image/geometry";
import type { Picture } from "../../src/image/picture";
import { resizeBicubic } from "../../src/image/resize";
import { type Upscaled, Upscaler } from "../../src/inference/upscaler";
import { resolveProtocol } from "../../src/metrics/protocol";
import { psnr } from "../../src/metrics/psnr";
import { mean } from "../../src/metrics/statistics";
import { toMarkdown } from "../../src/training/tables";
import { importModel } from "../../src/weights/import";
import { gauged, inStudio, longestTask } from "./browser";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: "string", default: "auto" },
    cases: { type: "string", default: "2000x1500x2,4000x3000x2,1000x750x4,2000x1500x4" },
    weights: { type: "string", default: "public/models/eudc-s.safetensors" },
    thresholds: { type: "string" },
    rounds: { type: "string", default: "3" },
  },
});
const [which, ...paths] = positionals;
const scratch = await mkdtemp(join(tmpdir(), "sr-studio-bench-"));
const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const WATCH_BUFFERS = `self.gpuBytes = { now: 0, peak: 0 };
  const { createBuffer } = GPUDevice.prototype, { destroy } = GPUBuffer.prototype, alive = new WeakSet();
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    alive.add(buffer);
    gpuBytes.peak = Math.max(gpuBytes.peak, (gpuBytes.now += buffer.size));
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    if (alive.delete(this)) gpuBytes.now -= this.size;
    destroy.call(this);
  }; undefined`;

/** From picking the file until its PNG can be downloaded. */
async function upscaleIn(page: Page, name: string, file: Uint8Array): Promise<number> {
  // From the disk: Playwright would decode a buffer on the page's main thread.
  const path = join(scratch, name);
  await writeFile(path, file);
  const began = performance.now();
  await page.locator("input[type=file][accept]").setInputFiles(path);
  await page.getByRole("heading", { name }).waitFor();
  const failure = page.getByRole("alert");
  await page.getByRole("button", { name: "Download PNG" }).or(failure).waitFor({ timeout: 0 });
  if (await failure.isVisible()) throw new Error(await failure.innerText());
  return (performance.now() - began) / 1000;
}

async function browserRow(photo: Picture, [width, height, scale]: number[]): Promise<string[]> {
  const jpegOf = (shrink: number) =>
    encodePicture(resizeBicubic(photo, { width: width / shrink, height: height / shrink }), "jpeg");
  return inStudio(`?backend=${flags.backend}#/upscale`, async (page) => {
    await page.getByLabel("Model").selectOption(`bundled/x${scale}`);
    const adapter = await page.locator(".backend-badge", { hasText: /WebGPU|WASM/ }).innerText();
    const workers = page.workers();
    await Promise.all(workers.map((worker) => worker.evaluate(WATCH_BUFFERS)));
    // Kernels are timed once on each adapter, which is no part of a picture's time.
    await upscaleIn(page, "warm-up.jpg", await jpegOf(width / 500));
    await page.getByRole("button", { name: "Clear" }).click();

    const file = await jpegOf(1);
    await longestTask(page);
    const { result: seconds, before, peak } = await gauged(page, () => upscaleIn(page, "photo.jpg", file));
    const gpuBytes = await Promise.all(workers.map((worker) => worker.evaluate<number>("gpuBytes.peak")));
    return [
      `${width}×${height} at ×${scale}`,
      adapter.replaceAll("\n", " "),
      seconds.toFixed(1),
      (seconds / ((width * height) / 1e6)).toFixed(1),
      await longestTask(page),
      megabytes(before),
      megabytes(peak),
      megabytes(sum(gpuBytes)),
    ];
  });
}

async function inBrowser([photo]: Picture[]): Promise<void> {
  const rows: string[][] = [];
  for (const text of flags.cases.split(",")) rows.push(await browserRow(photo, text.split("x").map(Number)));
  const costs = ["Seconds", "Per megapixel", "Longest task", "Memory before", "Peak memory", "GPU buffers"];
  console.log(toMarkdown(["Photo", "Backend", ...costs], rows));
  console.log("The targets: under 2,000 MB in all and 512 MB on the GPU, and a steady time per megapixel.");
}

/** The fastest of some rounds, which take turns so that a busy moment does not favour either. */
async function race(works: (() => Promise<Upscaled>)[]): Promise<(Upscaled & { seconds: number })[]> {
  const best: (Upscaled & { seconds: number })[] = [];
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const [index, work] of works.entries()) {
      const began = performance.now();
      const result = { ...(await work()), seconds: (performance.now() - began) / 1000 };
      if (!(best[index]?.seconds < result.seconds)) best[index] = result;
    }
  }
  return best;
}

/** What skipping adds to the steps across the skipped tiles' left edges, in grey levels: a seam would be a jump. */
function seamOf({ picture: { rgb, width }, skipped = [] }: Upscaled, full: Picture): number {
  const stepAt = (samples: Picture["rgb"], index: number) => Math.abs(samples[index] - samples[index - 3]);
  const extraSteps = skipped.flatMap(({ left, top, height }) => {
    if (left === 0) return [];
    const greens = Array.from({ length: height }, (_, y) => 3 * ((top + y) * width + left) + 1);
    return mean(greens.map((index) => stepAt(rgb, index) - stepAt(full.rgb, index)));
  });
  return Math.max(0, ...extraSteps);
}

async function adaptively(pictures: Picture[]): Promise<void> {
  const engine = await openNodeEngine(flags.backend as BackendChoice);
  const model = await importModel(await readFile(flags.weights), flags.weights);
  const { scale } = model.spec;
  // In one upscaler, each way would push the other's programs out of the cache.
  const [upscaler, gating] = [new Upscaler(engine, model), new Upscaler(engine, model)];
  const protocol = resolveProtocol("usual", { task: "sr", scale });
  const thresholds = flags.thresholds?.split(",").map(Number) ?? [model.gateThreshold];
  const trials: { name: string; threshold: number; figures: number[] }[] = [];
  for (const [index, picture] of pictures.entries()) {
    const truth = cropToMultiple(picture, scale);
    const input = resizeBicubic(truth, { width: truth.width / scale, height: truth.height / scale });
    const score = (result: Upscaled) => psnr(result.picture, truth, protocol);
    const [full, ...gated] = await race([
      () => upscaler.upscale(input),
      ...thresholds.map((gateThreshold) => () => gating.upscale(input, { adaptive: true, gateThreshold })),
    ]);
    const fullScore = score(full);
    for (const [place, result] of gated.entries()) {
      const costs = [fullScore - score(result), seamOf(result, full.picture)];
      const figures = [result.skippedShare ?? 0, full.seconds / result.seconds, fullScore, ...costs];
      trials.push({ name: basename(paths[index]), threshold: thresholds[place], figures });
    }
  }
  const rows = thresholds.flatMap((threshold) => {
    const own = trials.filter((trial) => trial.threshold === threshold);
    const means = own[0].figures.map((_, column) => mean(own.map(({ figures }) => figures[column])));
    return [...own, { name: "Mean", figures: means }].map(({ name, figures }) => [
      name,
      String(threshold),
      ...figures.map((figure) => figure.toFixed(3)),
    ]);
  });
  console.log(`${basename(flags.weights)} at ×${scale}, on ${engine.info.adapter}\n`);
  console.log(
    toMarkdown(["Picture", "Threshold", "Skipped", "Speed-up", "Full PSNR", "Loss, dB", "Worst seam"], rows),
  );
  console.log("The targets, on full-size DIV2K pictures: 1.5 times as fast, for at most 0.05 dB.");
  upscaler.dispose();
  gating.dispose();
  await engine.dispose();
}

const benchmark = { browser: inBrowser, adaptive: adaptively }[which];
if (!benchmark || paths.length === 0)
  throw new Error("Say browser or adaptive, then name one or more pictures.");
provideNodeCodec();
await Promise.all(paths.map(async (path) => decodePicture(await readFile(path))))
  .then(benchmark)
  .finally(() => rm(scratch, { recursive: true }));
