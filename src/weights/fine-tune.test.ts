import { afterAll, expect, test } from "vitest";
import { enlargeNearest } from "../image/resize";
import { foldModel } from "../models/fold";
import { listParameters, outputsOf } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import { openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import { largestDifference, smallModel, wholePass } from "../testing/small-models";
import { adaptModel } from "./fine-tune";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

function freshLayers({ spec, weights }) {
  const fresh = listParameters(outputsOf(buildNetwork(spec))).filter(({ name }) => !weights.has(name));
  return [...new Set(fresh.map(({ name }) => name.replace(/\.(weight|bias)$/, "")))];
}

test("at its own scale, a published model enters CutBlur's frame and computes what it did", async () => {
  const [model, lr] = [smallModel("compact-s", 3, "lr"), noisePicture(5, 4)];
  const adapted = adaptModel(model, 3);
  expect(adapted.spec.entry).toBe("nearest");
  const [before, after] = [
    await wholePass(engine, model, lr),
    await wholePass(engine, adapted, enlargeNearest(lr, 3)),
  ];
  expect(largestDifference(before, after)).toBeLessThan(1e-5);
});

test.each([
  ["compact-s", 4, 2, ["body.6"]],
  ["compact-s", 4, 1, ["body.6"]],
  ["edsr-baseline", 2, 4, ["tail.0.2"]],
  ["edsr-baseline", 4, 2, []],
  ["srcnn", 2, 4, []],
  ["carn", 4, 3, ["tail.0.0"]],
  ["carn-m", 2, 4, ["upsample.up.body.3"]],
  ["rcan", 2, 3, ["tail.0.0"]],
  ["rdn", 2, 4, ["UPNet.2", "UPNet.4"]],
  ["rrdb", 4, 3, []],
  ["span", 2, 4, ["upsampler.0"]],
  ["eudc", 2, 4, ["easy.up.1", "hard.up.1"]],
  ["eudc-s", 4, 2, ["easy.image", "hard.mask", "easy.mask", "hard.image"]],
])(
  "%s from ×%i to ×%i starts only %j fresh, and the rest sees an LR picture as before",
  (name, from, to, fresh) => {
    const model = smallModel(name, from, "lr");
    const adapted = adaptModel(model, to);
    expect(adapted.spec).toEqual({ ...model.spec, scale: to, entry: "nearest" });
    expect(freshLayers(adapted).sort()).toEqual(fresh.sort());
    for (const [key, { values }] of foldModel(adapted).weights) {
      expect(largestDifference(values, model.weights.get(key).values), key).toBeLessThan(1e-7);
    }
  },
);

test("ESRGAN at ×2, which shrinks its input first, sees the mean of each 2×2 pixels as ×4 saw one", async () => {
  const [model, lr] = [smallModel("rrdb", 4, "lr"), noisePicture(5, 4)];
  const atTwo = await wholePass(engine, adaptModel(model, 2), enlargeNearest(lr, 4));
  expect(largestDifference(atTwo, await wholePass(engine, model, lr))).toBeLessThan(1e-5);
});
