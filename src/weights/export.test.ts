import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { afterAll, describe, expect, test } from "vitest";
import { toFloats } from "../image/floats";
import { enlargeNearest } from "../image/resize";
import { openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import { largestDifference, smallModel, smallSettings, wholePass } from "../testing/small-models";
import { exportFormats, exportModel, exportOptions } from "./export";
import checkpoints from "./fixtures/checkpoints.json";
import { importModel } from "./import";
import { decodeSafetensors } from "./safetensors";

env.wasm.numThreads = 1;
const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

/** Far below an 8-bit level, which is 4e-3. */
const TOLERANCE = 2e-5;

const optionOf = (model, format) => exportOptions(model).find((option) => option.format === format);
const fromSameSizePairs = (model) => ({ ...model, training: { sameSize: true } });
const planar = (rgb) => rgb.map((_, i) => rgb[((3 * i) % rgb.length) + Math.floor((3 * i) / rgb.length)]);

describe("ONNX, in onnxruntime", () => {
  /** `entering` turns the file's input into the model's own. */
  async function expectExact(model, sizes, entering = (picture) => picture) {
    const session = await InferenceSession.create(exportModel(model, "onnx", "model")[0].bytes);
    for (const [width, height] of sizes) {
      const picture = noisePicture(width, height);
      const input = new Tensor(planar(toFloats(picture)), [1, 3, height, width]);
      const { output } = await session.run({ input });
      const ours = entering(picture);
      expect(output.dims).toEqual([1, 3, ours.height, ours.width]);
      expect(largestDifference(output.data, planar(await wholePass(engine, model, ours)))).toBeLessThan(
        TOLERANCE,
      );
    }
    await session.release();
  }

  const cases = Object.keys(smallSettings).flatMap((name) => [2, 3, 4].map((scale) => [name, scale]));
  test.each(cases)("%s ×%i takes LR pictures of any size", (name, scale) => {
    const sizes = [[6, 4], name === "rrdb" && scale === 2 ? [2, 8] : [1, 7]];
    return expectExact(smallModel(name, scale), sizes, (lr) => enlargeNearest(lr, scale));
  });

  test.each([
    ["at ×1", smallModel("edsr-baseline", 1), undefined],
    [
      "on a bicubic enlargement",
      smallModel("compact-s", 3, "bicubic"),
      /enlarged ×3 by bicubic.*multiples of 3/,
    ],
    [
      "from same-size pairs",
      fromSameSizePairs(smallModel("rcan", 2, "bicubic")),
      /pairs of one size.*multiples of 2/,
    ],
  ])("a model %s takes a picture of the output's size, and says so", async (_, model, note) => {
    await expectExact(model, [[12, 6]]);
    expect(optionOf(model, "onnx")).toMatchObject({
      exact: true,
      ...(note && { note: expect.stringMatching(note) }),
    });
  });
});

describe("for chaiNNer", () => {
  const resized = (name, scale, settings) => smallModel(name, scale, "nearest", 1, settings);
  const fileOf = (model) => exportModel(model, "chainner", "model")[0].bytes;

  test.each([
    ["Real-ESRGAN's Compact", {}],
    ["RCAN", {}],
    ["RCAN with no mean shift", { range: 0 }],
    ["SPAN", {}],
    ["SPAN with no_norm", {}],
  ])("the tensors are those of %s, with no more and no fewer", (title, changes) => {
    const { spec, tensors } = checkpoints.find((checkpoint) => checkpoint.title === title);
    const exported = decodeSafetensors(
      fileOf(resized(spec.name, spec.scale, { ...spec.settings, ...changes })),
    );
    expect(new Map([...exported.tensors].map(([name, { shape }]) => [name, shape]))).toEqual(
      new Map(Object.entries(tensors).map(([name, stored]) => [name, stored.shape ?? stored])),
    );
  });

  test.each([
    ["compact-s", 3, {}],
    ["rcan", 4, {}],
    ["rrdb", 4, { growth: 32 }],
    ["rrdb", 2, { growth: 32 }],
    ["span", 2, {}],
  ])(
    "%s ×%i, read as another tool's file, takes LR pictures and gives the same",
    async (name, scale, settings) => {
      const [model, lr] = [resized(name, scale, settings), noisePicture(6, 4)];
      expect(optionOf(model, "chainner")).toMatchObject({ possible: true, exact: true });
      const theirs = await wholePass(engine, await importModel(fileOf(model), "model"), lr);
      expect(
        largestDifference(theirs, await wholePass(engine, model, enlargeNearest(lr, scale))),
      ).toBeLessThan(TOLERANCE);
    },
  );

  test.each([
    ["EDSR", smallModel("edsr-baseline", 2), /do not load EDSR\./],
    ["EU-DC", smallModel("eudc-s", 2), /do not load EU-DC\./],
    ["ESRGAN at ×3", resized("rrdb", 3, { growth: 32 }), /at this scale or with these settings/],
    ["a narrow RCAN at ×1", smallModel("rcan", 1), /at this scale or with these settings/],
    ["a model on a bicubic enlargement", smallModel("compact-s", 2, "bicubic"), /by bicubic/],
  ])("%s is refused, and ONNX offered", (_, model, cause) => {
    const note = expect.stringMatching(cause);
    expect(optionOf(model, "chainner")).toMatchObject({ possible: false, instead: "onnx", note });
    expect(() => fileOf(model)).toThrow(cause);
  });

  test("a model from same-size pairs is declared inexact, and ONNX offered", () => {
    expect(optionOf(fromSameSizePairs(smallModel("compact-s", 4)), "chainner")).toMatchObject({
      possible: true,
      exact: false,
      instead: "onnx",
      note: expect.stringMatching(/pairs of one size/),
    });
  });
});

test.each(exportFormats)("the code for %s names the file, whatever the model is called", (format) => {
  const [model, name] = [smallModel("compact-s", 2), '../Café "1"; $(ls)\n'];
  const { usage } = exportOptions(model, name).find((option) => option.format === format);
  for (const file of exportModel(model, format, name)) {
    expect(file.name).toMatch(/^Café-1-ls\.[a-z.]+$/);
    expect(usage).toContain(file.name);
  }
});
