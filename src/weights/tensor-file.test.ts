import { readFileSync } from "node:fs";
import { TextReader, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sizeOf } from "../models/parameters";
import { WeightsError } from "./errors";
import expected from "./fixtures/tensors.json";
import { MAX_FILE_BYTES } from "./limits";
import { decodeSafetensors, encodeSafetensors } from "./safetensors";
import { decodeTensorFile, readTensors } from "./tensor-file";

// Written by e2e/references/tensor_files.py.
const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));
const text = (value) => new TextEncoder().encode(value);
const plain = (tensors) =>
  Object.fromEntries([...tensors].map(([name, { shape, values }]) => [name, { shape, values: [...values] }]));

/** zip.pth, deflated, with some of its entries replaced by text or, where undefined, left out. */
async function rezipped(changes) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const entry of await new ZipReader(new Uint8ArrayReader(fixture("zip.pth"))).getEntries()) {
    const path = entry.filename.replace("zip/", "");
    if (path in changes) continue;
    await writer.add(`other/${path}`, new Uint8ArrayReader(await entry.getData(new Uint8ArrayWriter())));
  }
  for (const [path, content] of Object.entries(changes)) {
    if (content !== undefined) await writer.add(`other/${path}`, new TextReader(content));
  }
  return writer.close();
}

function safetensors(header, dataBytes) {
  const json = text(JSON.stringify(header));
  return Uint8Array.of(json.length, 0, 0, 0, 0, 0, 0, 0, ...json, ...new Uint8Array(dataBytes));
}
const entry = (begin, end, dtype = "F32") => ({ dtype, shape: [1], data_offsets: [begin, end] });

describe("reads every type, stride and wrapper", () => {
  test.each([
    "tensors.safetensors",
    "zip.pth",
    "legacy.pth",
    "protocol-4.pth",
    "training.pth",
    "averaged.pth",
    "nested.pth",
  ])("%s", async (name) => {
    expect(plain(await readTensors(fixture(name), name))).toEqual(expected);
  });

  test("a deflated zip", async () => {
    expect(plain(await readTensors(await rezipped({}), "a.pth"))).toEqual(expected);
  });

  test.each(["tensors.safetensors", "zip.pth", "legacy.pth"])(
    "%s at an odd offset in memory",
    async (name) => {
      expect(plain(await readTensors(Uint8Array.of(0, ...fixture(name)).subarray(1), name))).toEqual(
        expected,
      );
    },
  );
});

describe("refuses, naming the file and the cause,", () => {
  const withHeader = (header, dataBytes) => () => safetensors(header, dataBytes);
  test.each([
    ["an empty file", () => text(""), /is empty/],
    ["a picture", () => text("\x89PNG\r\n\x1a\n and so on"), /neither a safetensors nor a PyTorch file/],
    ["a web page", () => text("\n<!DOCTYPE html><html>"), /is a web page/],
    ["a Git LFS pointer", () => text("version https://git-lfs.github.com/spec/v1\n"), /git lfs pull/],
    ["a file past the limit", () => new Uint8Array(MAX_FILE_BYTES + 1), /1025 MB.*limit.* 1024 MB/],
    ["a small file with a huge tensor", () => fixture("huge.pth"), /2048 MB.*limit/],
    ["a NaN", () => fixture("diverged.pth"), /"weight" holds NaN/],
    ["a pickled module", () => fixture("whole-module.pth"), /"torch.nn.modules.linear.Linear".*state_dict/],
    ["any other Python object", () => fixture("with-options.pth"), /"argparse.Namespace"/],
    ["a pickled function", () => rezipped({ "data.pkl": "cbuiltins\nprint\n)R." }), /"builtins.print"/],
    [
      "a name that JavaScript knows",
      () => rezipped({ "data.pkl": "cObject\nconstructor\n." }),
      /"Object.constructor"/,
    ],
    ["tensors with no names", () => fixture("list.pth"), /No network's tensors/],
    ["a dictionary that holds itself", () => rezipped({ "data.pkl": "}p0\nVmodel\ng0\ns." }), /No network's/],
    ["TorchScript", () => rezipped({ "constants.pkl": ")." }), /TorchScript/],
    ["another zip", () => rezipped({ "data.pkl": undefined }), /zip, but not PyTorch's/],
    ["big-endian data", () => rezipped({ byteorder: "big" }), /big-endian/],
    ["a missing storage", () => rezipped({ "data/0": undefined }), /data is missing/],
    ["a short storage", () => rezipped({ "data/0": "four" }), /reaches past its data/],
    ["a gap", withHeader({ a: entry(4, 8) }, 8), /place of "a"/],
    ["an overlap", withHeader({ a: entry(0, 4), b: entry(0, 4) }, 4), /place of "b"/],
    ["a length that is not the shape's", withHeader({ a: entry(0, 8) }, 8), /place of "a"/],
    ["trailing bytes", withHeader({ a: entry(0, 4) }, 5), /goes on after/],
    ["complex numbers", withHeader({ a: entry(0, 8, "C64") }, 8), /"a" has the type C64/],
    ["a header of something else", withHeader({ a: 1 }, 0), /not a list of tensors/],
    [
      "an infinity",
      () => encodeSafetensors(new Map([["a", { shape: [], values: Float32Array.of(1e39) }]])),
      /holds Infinity/,
    ],
  ])("%s", async (_, make, cause) => {
    const error = await readTensors(await make(), "mine.pth").catch((error) => error);
    expect(error).toBeInstanceOf(WeightsError);
    expect(error.message).toMatch(/^mine\.pth: /);
    expect(error.message).toMatch(cause);
  });
});

describe.each(["tensors.safetensors", "zip.pth", "legacy.pth"])("%s", (name) => {
  const whole = fixture(name);
  const position = fc.noBias(fc.nat(whole.length - 1));

  test("is refused wherever it is cut", () =>
    fc.assert(
      fc.asyncProperty(position, async (length) => {
        const cause = length < 15 ? WeightsError : /cut short or damaged/;
        await expect(decodeTensorFile(whole.subarray(0, length))).rejects.toThrow(cause);
      }),
      { seed: 1, numRuns: 150 },
    ));

  test("with changed bytes gives whole, finite tensors or a refusal of ours", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(position, fc.noBias(fc.nat(255))), { maxLength: 3 }),
        async (changes) => {
          const bytes = whole.slice();
          for (const [index, byte] of changes) bytes[index] = byte;
          const result = await decodeTensorFile(bytes).catch((error) => error);
          if (result instanceof WeightsError) return;
          for (const { shape, values } of result.tensors.values()) {
            expect(values.filter(Number.isFinite)).toHaveLength(sizeOf(shape));
          }
        },
      ),
      { seed: 1, numRuns: 120 },
    ));
});

test("any tensors and metadata survive safetensors", () => {
  const tensor = fc.array(fc.nat(3), { maxLength: 4 }).chain((shape) =>
    fc.record({
      shape: fc.constant(shape),
      values: fc.float32Array({ minLength: sizeOf(shape), maxLength: sizeOf(shape), noNaN: true }),
    }),
  );
  const name = fc.string({ unit: "grapheme" }).map((rest) => `layer ${rest}`);
  fc.assert(
    fc.property(fc.array(fc.tuple(name, tensor)), fc.dictionary(name, name), (entries, metadata) => {
      const tensors = new Map(entries);
      expect(decodeSafetensors(encodeSafetensors(tensors, metadata))).toEqual({ tensors, metadata });
    }),
    { seed: 1 },
  );
});
