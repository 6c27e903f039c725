import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodePicture } from "../../src/image/codec";
import { Upscaler } from "../../src/inference/upscaler";
import { evaluatePairs } from "../../src/metrics/evaluate";
import { resolveProtocol } from "../../src/metrics/protocol";
import { backends, openTestEngine } from "../../src/testing/engines";
import { largestDifference } from "../../src/testing/small-models";
import { importModel } from "../../src/weights/import";
import { dataPath } from "./data";
import { benchmarkPairs } from "./pictures";

// A crop of NASA's astronaut.png, and what e2e/references/published.py makes of it.
const fixture = (name) => decodePicture(readFileSync(new URL(`fixtures/${name}.png`, import.meta.url)));

async function withPublished(backend, name, scale, work) {
  const model = await importModel(readFileSync(dataPath("weights", `${name}.pth`)), name, { scale });
  const engine = await openTestEngine(backend);
  const upscaler = new Upscaler(engine, model);
  try {
    return await work(upscaler);
  } finally {
    upscaler.dispose();
    await engine.dispose();
  }
}

const models = [
  ["carn_m", 2],
  ["carn_m", 3],
  ["carn_m", 4],
  ["realesr-animevideov3", 4],
];

test.each(backends.flatMap((backend) => models.map((model) => [...model, backend])))(
  "%s ×%i on %s is within one level of PyTorch",
  async (name, scale, backend) => {
    const [input, expected] = [await fixture("photo"), await fixture(`photo-${name}-x${scale}`)];
    const { picture } = await withPublished(backend, name, scale, (upscaler) => upscaler.upscale(input));
    expect(picture.rgb).toHaveLength(expected.rgb.length);
    expect(largestDifference(picture.rgb, expected.rgb)).toBeLessThanOrEqual(1);
  },
);

test.each([
  ["carn_m", 2, "Set5", { psnr: 37.678, ssim: 0.9595 }],
  ["carn_m", 3, "Set5", { psnr: 34.058, ssim: 0.9248 }],
  ["carn_m", 4, "Set5", { psnr: 31.883, ssim: 0.891 }],
  ["carn_m", 2, "Set14", { psnr: 33.303 }],
  ["carn_m", 3, "Set14", { psnr: 30.103 }],
  ["carn_m", 4, "Set14", { psnr: 28.418 }],
  ["realesr-animevideov3", 4, "Set5", { psnr: 28.233, ssim: 0.8268 }],
  ["realesr-animevideov3", 4, "Set14", { psnr: 26.108, ssim: 0.7133 }],
])("%s ×%i on %s scores %j", async (name, scale, set, expected) => {
  const options = {
    protocol: resolveProtocol("usual", { task: "sr", scale }),
    metrics: Object.keys(expected),
  };
  const { mean } = await withPublished("wasm", name, scale, ({ restore }) =>
    evaluatePairs(benchmarkPairs(set, scale), restore, options),
  );
  expect(mean.psnr).toBeCloseTo(expected.psnr, 2);
  if (expected.ssim) expect(mean.ssim).toBeCloseTo(expected.ssim, 3);
});
