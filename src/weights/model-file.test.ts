import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { smallModel, smallSettings } from "../testing/small-models";
import { importModel } from "./import";
import { encodeModel } from "./model-file";
import { decodeSafetensors, encodeSafetensors } from "./safetensors";

const stored = readFileSync(new URL("fixtures/model-v1.safetensors", import.meta.url));

/** The stored example, after `change` has edited its description. */
function edited(change) {
  const { tensors, metadata } = decodeSafetensors(stored);
  const description = JSON.parse(metadata["sr-studio-model"]);
  change(description);
  return encodeSafetensors(tensors, { "sr-studio-model": JSON.stringify(description) });
}

test("reads a stored file of version 1", async () => {
  const model = await importModel(stored, "v1.safetensors");
  expect(model).toMatchObject({
    spec: { name: "compact-s", settings: { channels: 4, convs: 1 }, scale: 2, entry: "nearest" },
    training: {
      recipe: { steps: 100 },
      step: 100,
      dataset: "Example",
      scores: { psnr: Number.POSITIVE_INFINITY, baselinePsnr: 30.5 },
    },
    calibration: { deviations: [0, 1], errors: [1, 4] },
    assumed: [],
  });
  expect(model.weights.get("body.1.weight")).toEqual({ shape: [4], values: new Float32Array(4).fill(0.25) });
});

test.each(Object.keys(smallSettings))("%s comes back as it was saved", async (name) => {
  const bytes = encodeModel(smallModel(name, 3));
  const model = await importModel(bytes, "saved.safetensors");
  expect(model.spec).toEqual(smallModel(name, 3).spec);
  expect(Buffer.compare(encodeModel(model), bytes)).toBe(0);
});

test.each([
  ["a newer version", (file) => file.version++, /model has version 2.*up to version 1\. Update/],
  ["a newer recipe", (file) => file.training.recipe.version++, /recipe has version 2.*Update/],
  ["an unknown network", (file) => Object.assign(file.spec, { name: "swinir" }), /no network "swinir"/],
  ["tensors of another size", (file) => file.spec.settings.channels++, /is 4×12×3×3, not 5×12×3×3/],
  ["a description with no scale", (file) => delete file.spec.scale, /wrong at "spec.scale"/],
])("refuses %s", (_, change, cause) =>
  expect(importModel(edited(change), "edited.safetensors")).rejects.toThrow(cause),
);
