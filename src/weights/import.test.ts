import { afterAll, describe, expect, test } from "vitest";
import { listParameters } from "../models/parameters";
import { buildNetwork, makeSpec } from "../models/registry";
import { openTestEngine } from "../testing/engines";
import { passOn } from "../testing/small-models";
import { expectDigest, formulaPicture, formulaTensor } from "../testing/torch-reference";
import checkpoints from "./fixtures/checkpoints.json";
import { importModel } from "./import";
import { initialWeights } from "./initial";
import { encodeSafetensors } from "./safetensors";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

/** The fixture gives a trained tensor's shape, and a frozen one in full. */
const tensorsOf = ({ tensors, gain }) =>
  new Map(
    Object.entries(tensors).map(([name, stored]) => [
      name,
      Array.isArray(stored)
        ? formulaTensor(name, stored, gain)
        : { shape: stored.shape, values: Float32Array.from(stored.values) },
    ]),
  );
const titled = (title) => tensorsOf(checkpoints.find((checkpoint) => checkpoint.title === title));
const load = (tensors, choices) => importModel(encodeSafetensors(tensors), "theirs.safetensors", choices);

test.each(checkpoints)("$title is recognised, and gives PyTorch's output", async (checkpoint) => {
  const model = await load(tensorsOf(checkpoint), checkpoint.choices);
  expect(model.spec).toMatchObject(checkpoint.spec);
  expect(model.assumed).toEqual(checkpoint.assumed);
  const [, height, width] = checkpoint.shape;
  const output = await passOn(engine, model, formulaPicture(checkpoint.shape), { width, height });
  expectDigest("image", output, checkpoint.outputs.image, 2e-5);
});

describe("what the file cannot reveal", () => {
  test("is taken from the published size that is most like it", async () => {
    const spec = makeSpec("edsr", { scale: 1, entry: "lr", settings: { blocks: 1 } });
    const weights = initialWeights(listParameters([buildNetwork(spec).outputs.image]), 1);
    expect((await load(weights)).spec).toMatchObject({ name: "edsr", settings: { residualScale: 0.1 } });
  });

  test("is all that a choice changes", async () => {
    const { spec } = await load(titled("EDSR"), { channels: 32, residualScale: 0.5, scale: 2 });
    expect(spec).toMatchObject({ scale: 3, settings: { channels: 6, residualScale: 0.5 } });
  });

  test("is checked against its limits", () =>
    expect(load(titled("EDSR"), { residualScale: 7 })).rejects.toThrow(/"residualScale".*0.01 to 1, not 7/));
});

describe("a near miss is refused:", () => {
  const tensor = (...shape) => formulaTensor("any", shape, 1);
  test.each([
    ["EDSR", "tail.1.bias", undefined, /looks like EDSR ×3, but "tail.1.bias" is missing/],
    ["EDSR", "add_mean.bias", tensor(3), /mean colour other than DIV2K's/],
    ["Real-ESRGAN", "conv_last.weight", tensor(4, 6, 3, 3), /"conv_last.weight" is 4×6×3×3, not 3×6×3×3/],
    ["old ESRGAN", "model.1.sub.0.RDB1.conv1x1.weight", tensor(4, 6, 1, 1), /also holds ".*conv1x1.weight"/],
    ["Compact at ×1", "body.4.weight", tensor(192, 6, 3, 3), /not at ×8/],
    ["Compact at ×1", "body.0.weight", tensor(6, 1, 3, 3), /Compact ×1.*RGB in and out/],
    ["SPAN", "conv_2.conv.1.weight", tensor(8, 4, 3, 3), /lacks a layer "conv_2.conv.1" of 8×8×3×3/],
  ])("%s with another %s", async (title, name, replacement, cause) => {
    const tensors = titled(title);
    if (replacement) tensors.set(name, replacement);
    else tensors.delete(name);
    await expect(load(tensors)).rejects.toThrow(cause);
  });
});

test("an unknown network is described, beside the supported ones", async () => {
  const tensors = new Map([["layers.0.attn.qkv.weight", formulaTensor("any", [12, 4], 1)]]);
  await expect(load(tensors)).rejects.toThrow(
    'theirs.safetensors: Its network is unknown: its tensors (1, with 48 values) begin with "layers.0.attn.qkv.weight" 12×4. ' +
      "Supported are Compact, EDSR, SRCNN, CARN, CARN-M, RCAN, RDN, ESRGAN, SPAN, and any model saved by SR Studio.",
  );
});
