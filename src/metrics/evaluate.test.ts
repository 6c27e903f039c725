import { expect, test, vi } from "vitest";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { asGrey, noisePictures } from "../testing/noise-pictures";
import { bicubic, evaluatePairs, unchanged } from "./evaluate";
import references from "./fixtures/references.json";
import { resolveProtocol } from "./protocol";

const options = { protocol: resolveProtocol("usual", { task: "sr", scale: 2 }), metrics: ["psnr"] };
const named = (name, [input, target]) => ({ name, input, target });
const colour = named("colour", noisePictures(37, 29));
const grey = named("grey", noisePictures(37, 29).map(asGrey));

const target = noisePictures(30, 26)[1];
const halved = { name: "halved", target, input: resizeBicubic(target, { width: 15, height: 13 }) };

async function inputOfNetwork(changes) {
  const restore = vi.fn(bicubic);
  await evaluatePairs([halved], restore, { ...options, ...changes });
  return restore.mock.calls[0];
}

test("a grey set is scored as grey", async () => {
  const { protocol, mean } = await evaluatePairs([grey, grey], unchanged, options);
  expect(protocol).toBe("Grey, border 2");
  expect(mean.psnr).toBeCloseTo(references.grey.psnr, 5);
});

test.each([[[grey, colour]], [[colour, grey]]])(
  "among colour pictures, a grey one is scored on Y",
  async (pairs) => {
    const { protocol, mean } = await evaluatePairs(pairs, unchanged, options);
    const greyOnY = references.grey.psnr + 20 * Math.log10(255 / 219);
    expect(protocol).toBe("Y, border 2");
    expect(mean.psnr).toBeCloseTo((greyOnY + references.y.psnr) / 2, 5);
  },
);

test("at its own scale, the network gets the LR picture", async () => {
  const model = { scale: 2, entry: "nearest" };
  expect(await inputOfNetwork({ model })).toEqual([halved.input, { width: 30, height: 26 }]);
});

test("at an unseen scale, it gets the enlarged picture, cropped to a multiple of 12", async () => {
  const [input, size] = await inputOfNetwork({ model: { scale: 4, entry: "nearest" } });
  expect(size).toEqual({ width: 24, height: 24 });
  expect(input.rgb.slice(0, 72)).toEqual(enlargeNearest(halved.input, 2).rgb.slice(0, 72));
});

test.each([
  ["nearest", enlargeNearest(halved.input, 2)],
  ["bicubic", resizeBicubic(halved.input, target)],
])("half-HR input is HR above and the %s enlargement below", async (entry, enlarged) => {
  const [{ rgb }] = await inputOfNetwork({ input: "half", model: { scale: 2, entry } });
  expect([...rgb]).toEqual([...target.rgb.slice(0, 13 * 90), ...enlarged.rgb.slice(13 * 90)]);
});

test("bicubic leaves HR input as it is", async () => {
  const { mean } = await evaluatePairs([halved], bicubic, { ...options, input: "hr" });
  expect(mean.psnr).toBe(Number.POSITIVE_INFINITY);
});

test("it stops between pictures when asked", async () => {
  const stop = new AbortController();
  const onProgress = vi.fn(() => stop.abort());
  const evaluation = evaluatePairs([colour, colour], unchanged, {
    ...options,
    signal: stop.signal,
    onProgress,
  });
  await expect(evaluation).rejects.toThrow(/abort/);
  expect(onProgress.mock.calls).toEqual([[1, "colour"]]);
});

test("its errors name the picture or the metric", async () => {
  await expect(evaluatePairs([halved], unchanged, options)).rejects.toThrow(/^halved: .*15×13/);
  await expect(evaluatePairs([colour], unchanged, { ...options, metrics: ["niqe"] })).rejects.toThrow(/NIQE/);
  await expect(evaluatePairs([], unchanged, options)).rejects.toThrow(/no pictures/);
});
