import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jpegRoundTrip } from "../../src/image/codec";
import { resizeBicubic } from "../../src/image/resize";
import { identifyAddOn } from "../../src/metrics/add-ons";
import { bicubic, evaluatePairs, unchanged } from "../../src/metrics/evaluate";
import { resolveProtocol } from "../../src/metrics/protocol";
import { psnr } from "../../src/metrics/psnr";
import { loadScorers } from "../../src/metrics/scorers";
import { backends, openTestEngine } from "../../src/testing/engines";
import { dataPath } from "./data";
import { benchmarkPairs, readPicture } from "./pictures";

const protocolAt = (scale, name = "usual") => resolveProtocol(name, { task: "sr", scale });

async function scoreBicubic(pairs, protocol, metrics = ["psnr", "ssim"]) {
  return (await evaluatePairs(pairs, bicubic, { protocol, metrics })).mean;
}

const expectWithin = (actual, expected, tolerance) =>
  expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance);

const readPair = async (input, target) => ({
  name: target,
  input: await readPicture(input),
  target: await readPicture(target),
});

describe("bicubic", () => {
  test.each([
    ["Set5", 2, "usual", 33.673, 0.9303],
    ["Set5", 3, "usual", 30.403, 0.8689],
    ["Set5", 4, "usual", 28.429, 0.8111],
    ["Set14", 2, "usual", 30.325, 0.8699],
    ["Set14", 3, "usual", 27.631, 0.7759],
    ["Set14", 4, "usual", 26.088, 0.7048],
    ["Set5", 4, "cutblur", 28.42, 0.8101],
    ["Set14", 4, "cutblur", 26.08, 0.7041],
    ["Set5", 4, "eudc", 28.429, 0.8252],
    ["Set14", 4, "eudc", 26.088, 0.7849],
  ])("on %s ×%i, by the %s protocol, scores %f / %f", async (set, scale, name, decibels, similarity) => {
    const mean = await scoreBicubic(benchmarkPairs(set, scale), protocolAt(scale, name));
    expectWithin(mean.psnr, decibels, name === "cutblur" ? 0.005 : 0.001);
    expectWithin(mean.ssim, similarity, 0.0001);
  });

  test("on RealSR's crops scores 26.596", async () => {
    const pairs = readdirSync(dataPath("RealSR/crops/test_HR")).map((file) =>
      readPair(`RealSR/crops/test_LR/${file}`, `RealSR/crops/test_HR/${file}`),
    );
    expectWithin((await scoreBicubic(pairs, protocolAt(4), ["psnr"])).psnr, 26.596, 0.001);
  });

  test.each([
    ["RealSR/V1/Canon/Test/4/Canon_003_LR4.png", "RealSR/V1/Canon/Test/4/Canon_003_HR.png", 29.616],
    ["DIV2K/DIV2K_valid_LR_bicubic/X4/0802x4.png", "DIV2K/DIV2K_valid_HR/0802.png", 34.926],
    ["DIV2K/DIV2K_valid_LR_bicubic/X4/0803x4.png", "DIV2K/DIV2K_valid_HR/0803.png", 35.05],
  ])("from %s to %s scores %f", async (input, target, decibels) => {
    const pairs = [await readPair(input, target)];
    expectWithin((await scoreBicubic(pairs, protocolAt(4), ["psnr"])).psnr, decibels, 0.001);
  });
});

describe("our LR pictures equal MATLAB's, bit for bit", () => {
  const expectSameLr = ({ name, input, target }) =>
    expect(Buffer.compare(resizeBicubic(target, input).rgb, input.rgb), name).toBe(0);

  test.each(["Set5", "Set14"].flatMap((set) => [2, 3, 4].map((scale) => [set, scale])))(
    "%s ×%i",
    async (set, scale) => {
      for await (const pair of benchmarkPairs(set, scale)) expectSameLr(pair);
    },
  );

  test("DIV2K", async () => {
    expectSameLr(
      await readPair("DIV2K/DIV2K_valid_LR_bicubic/X4/0802x4.png", "DIV2K/DIV2K_valid_HR/0802.png"),
    );
    expectSameLr(
      await readPair("DIV2K/DIV2K_train_LR_bicubic/X2/0004x2.png", "DIV2K/DIV2K_train_HR/0004.png"),
    );
  });
});

test.each([
  [10, 25.411],
  [30, 29.142],
])("LIVE1 after JPEG at quality %i scores %f", async (quality, decibels) => {
  const pairs = readdirSync(dataPath("benchmark/LIVE1")).map(async (name) => {
    const target = await readPicture("benchmark/LIVE1", name);
    return { name, target, input: await jpegRoundTrip(target, quality) };
  });
  const protocol = resolveProtocol("usual", { task: "jpeg", scale: 1 });
  expectWithin((await scoreBicubic(pairs, protocol, ["psnr"])).psnr, decibels, 0.001);
});

const addOnFiles = {
  squeezenet: "metrics/lpips/squeeze.backbone.pth",
  "lpips-alex": "metrics/lpips/alex.pth",
  "lpips-vgg": "metrics/lpips/vgg.pth",
  "lpips-squeeze": "metrics/lpips/squeeze.pth",
  niqe: "metrics/niqe/niqe_pris_params.npz",
};
const addOns = { read: async (id) => readFileSync(dataPath(addOnFiles[id])) };

test("each published add-on is recognised by its contents, and a model is not one", async () => {
  for (const id of Object.keys(addOnFiles))
    expect(await identifyAddOn("file", await addOns.read(id))).toBe(id);
  expect(await identifyAddOn("alex.pth", readFileSync(dataPath("weights/carn_m.pth")))).toBeUndefined();
});

describe.each([
  ["I03", 21.114, 0.7302],
  ["I06", 27.014, 0.0485],
  ["I08", 23.3, 0.0316],
])("the distorted picture %s", (name, decibels, distance) => {
  const read = () => readPair(`metrics/pairs/${name}_distorted.bmp`, `metrics/pairs/${name}_reference.bmp`);

  test(`scores ${decibels} dB on RGB`, async () => {
    const { input, target } = await read();
    expectWithin(
      psnr(input, target, resolveProtocol("usual", { task: "denoise", scale: 1 })),
      decibels,
      0.001,
    );
  });

  test.each(backends)(`has an LPIPS of ${distance} on %s`, async (backend) => {
    const engine = await openTestEngine(backend);
    const scorers = await loadScorers({ metrics: ["lpips"], lpipsNet: "squeeze" }, addOns, () => engine);
    const { mean } = await evaluatePairs([await read()], unchanged, {
      protocol: protocolAt(4),
      metrics: ["lpips"],
      scorers,
    });
    scorers.dispose();
    await engine.dispose();
    expectWithin(mean.lpips, distance, 0.0001);
  });
});

test("the baboon has MATLAB's NIQE", async () => {
  const scorers = await loadScorers({ metrics: ["niqe"], lpipsNet: "alex" }, addOns, () =>
    expect.unreachable(),
  );
  const protocol = resolveProtocol("usual", { task: "sr", scale: 4, border: 0 });
  const pairs = [await readPair("metrics/niqe/baboon.png", "metrics/niqe/baboon.png")];
  const { mean } = await evaluatePairs(pairs, unchanged, { protocol, metrics: ["niqe"], scorers });
  expectWithin(mean.niqe, 5.7296, 0.001);
});
