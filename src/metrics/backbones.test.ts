// The backbones against torchvision's, on files with its names and shapes and with weights from a formula.

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DeviceWeights } from "../compute/device-weights";
import type { Engine } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import { toFloats } from "../image/floats";
import { listParameters, outputsOf, sizeOf } from "../models/parameters";
import { backends, openTestEngine } from "../testing/engines";
import { noise, noisePictures } from "../testing/noise-pictures";
import { encodeSafetensors } from "../weights/safetensors";
import { identifyAddOn, loadAddOnWeights, MissingAddOnError } from "./add-ons";
import references from "./fixtures/references.json";
import { Lpips } from "./lpips";
import { loadPerceptualNetwork } from "./perceptual";
import { addOnsOfMetrics, loadScorers } from "./scorers";

function tensor(shape, valueAt) {
  const values = new Float32Array(sizeOf(shape));
  for (let i = 0; i < values.length; i++) values[i] = valueAt(i);
  return { shape, values };
}

function backboneFile({ shapes }) {
  const tensors = new Map([["classifier.1.bias", tensor([10], () => 0)]]);
  for (const [name, shape] of Object.entries(shapes)) {
    const gain = shape.length === 4 ? Math.sqrt(6 / sizeOf(shape.slice(1))) : 0.1;
    tensors.set(
      name,
      tensor(shape, (i) => (2 * noise(i, 5) - 1) * gain),
    );
  }
  return encodeSafetensors(tensors);
}

function channelsFile({ channels }) {
  const tensors = channels.map((count, tap) => [
    `lin${tap}.model.1.weight`,
    tensor([1, count, 1, 1], (i) => noise(i, 7)),
  ]);
  return encodeSafetensors(new Map(tensors));
}

const lpipsSource = (net) => ({
  read: async (id) => (id.startsWith("lpips") ? channelsFile : backboneFile)(references.lpips[net]),
});

async function lpipsWeights(net) {
  const ids = addOnsOfMetrics({ metrics: ["lpips"], lpipsNet: net });
  const parts = await Promise.all(ids.map((id) => loadAddOnWeights(id, lpipsSource(net))));
  return new Map(parts.flatMap((part) => [...part]));
}

describe.each(backends)("on %s", (backend) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine(backend);
  });
  afterAll(() => engine.dispose());

  // VGG's 15 million weights take a software adapter too long for a unit test.
  const nets = backend === "wasm" ? ["alex", "vgg", "squeeze"] : ["alex"];

  test.each(nets)("LPIPS with %s equals PyTorch's, and frees what it took", async (lpipsNet) => {
    const before = engine.memory().tensors;
    const scorers = await loadScorers({ metrics: ["lpips"], lpipsNet }, lpipsSource(lpipsNet), () => engine);
    const distance = await scorers.lpips(...noisePictures(45, 35));
    await expect(scorers.lpips(...noisePictures(45, 20))).rejects.toThrow(/needs 32×32/);
    scorers.dispose();
    expect(distance / references.lpips[lpipsNet].distance).toBeCloseTo(1, 4);
    expect(engine.memory().tensors).toBe(before);
  });
});

describe("on the CPU", () => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openTestEngine("wasm");
  });
  afterAll(() => engine.dispose());

  test.each([
    ["alex", 421, 35],
    ["alex", 35, 415],
    ["squeeze", 416, 33],
    ["squeeze", 33, 431],
    ["vgg", 32, 331],
  ])("LPIPS with %s on %i×%i is the same in tiles", async (net, width, height) => {
    const weights = await lpipsWeights(net);
    const [whole, tiled] = [new Lpips(engine, net, weights), new Lpips(engine, net, weights, 288)];
    const pair = noisePictures(width, height);
    expect((await tiled.distance(...pair)) / (await whole.distance(...pair))).toBeCloseTo(1, 6);
    whole.dispose();
    tiled.dispose();
  });

  test("VGG19's file is recognised, and gives torchvision's conv5_4 before its ReLU", async () => {
    const file = backboneFile(references.vgg19);
    expect(await identifyAddOn("download.bin", file)).toBe("vgg19");
    const { network, weights } = await loadPerceptualNetwork("vgg19", { read: async () => file });
    const outputs = outputsOf(network);
    const onDevice = new DeviceWeights(engine, listParameters(outputs));
    const [input, features] = [engine.allocate(16 * 16 * 3), engine.allocate(512)];
    onDevice.write(weights);
    input.write(toFloats(noisePictures(16, 16)[0]));
    const program = await engine.compile(() => {
      features.store(
        evaluate(outputs, new Map([[network.input, input.load([1, 16, 16, 3])]]), onDevice.load())[0],
      );
    });
    program.run();
    const expected = references.vgg19.firstFeatures.map((value) => expect.closeTo(value, 3));
    expect([...(await features.read()).slice(0, 16)]).toEqual(expected);
  });
});

describe("add-ons", () => {
  test("are told apart by their tensors, not their names", async () => {
    expect(await identifyAddOn("vgg.pth", channelsFile(references.lpips.alex))).toBe("lpips-alex");
    expect(await identifyAddOn("alex.pth", backboneFile(references.lpips.squeeze))).toBe("squeezenet");
    expect(await identifyAddOn("alex.pth", channelsFile({ channels: [64, 192] }))).toBeUndefined();
    expect(
      await identifyAddOn("alex.pth", new TextEncoder().encode("<html>Not found</html>")),
    ).toBeUndefined();
  });

  test("that are missing, cut or mixed up are named with the remedy", async () => {
    const loadFrom = (bytes) => loadPerceptualNetwork("vgg19", { read: async () => bytes });
    const other = channelsFile(references.lpips.vgg);
    await expect(loadFrom(undefined)).rejects.toThrow(MissingAddOnError);
    await expect(loadFrom(undefined)).rejects.toThrow("download.pytorch.org/models/vgg19-dcbb9e9d.pth");
    await expect(loadFrom(other.subarray(0, -8))).rejects.toThrow(/cut short/);
    await expect(loadFrom(other)).rejects.toThrow(/holds something else/);
  });
});
