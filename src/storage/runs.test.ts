import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { zipOf } from "../testing/picture-files";
import { byteStores, emptyDisk, emptyIndexedDb } from "../testing/stores";
import { decodeCheckpoint, encodeCheckpoint } from "../training/checkpoint";
import { InUseError } from "./byte-store";
import { RunFolder } from "./runs";
import { openStore } from "./store";

const checkpoint = {
  ...decodeCheckpoint(
    readFileSync(new URL("../training/fixtures/checkpoint-v1.safetensors", import.meta.url)),
  ),
  mapped: 2,
};
const details = { name: "<b>../x", datasetId: "1-a" };
const same = (a, b) => Buffer.compare(encodeCheckpoint(a), encodeCheckpoint(b)) === 0;

async function storedRun(bytes) {
  const { runs } = openStore(bytes);
  const writer = await runs.create(details);
  for (const index of [0, 1]) await writer.maps.write(index, new Uint8Array([index]));
  await writer.save(checkpoint);
  return { runs, writer, id: writer.id };
}

test.each(byteStores)(
  "on %s, a run is listed from its first save, and keeps an infinite score",
  async (_, open) => {
    const { runs } = openStore(open());
    const writer = await runs.create(details);
    expect(await runs.list()).toEqual([]);
    const best = { psnr: Number.POSITIVE_INFINITY, ssim: 1, step: 1 };
    await writer.save({ ...checkpoint, best });
    await writer.release();
    expect(await runs.list()).toMatchObject([
      { ...details, id: writer.id, run: { step: checkpoint.step, best } },
    ]);
    expect(same(await runs.checkpoint(writer.id), { ...checkpoint, best })).toBe(true);
  },
);

test("while a run has a writer, others can read it but not write, rename or delete it", async () => {
  const { runs, writer, id } = await storedRun(emptyDisk());
  for (const act of [() => runs.claim(id), () => runs.rename(id, "x"), () => runs.remove(id)]) {
    await expect(act()).rejects.toThrow(InUseError);
  }
  expect(same(await runs.checkpoint(id), checkpoint)).toBe(true);

  await writer.release();
  await expect(writer.save(checkpoint)).rejects.toThrow(/released/);
  await runs.remove(id);
  await expect(runs.claim(id)).rejects.toThrow(/no longer stored/);
});

describe("a run file", () => {
  test("goes from the browser to a folder and back, with its maps", async () => {
    const { runs, id } = await storedRun(emptyIndexedDb());
    const folder = new RunFolder(emptyDisk());
    const onDisk = await folder.claim({});
    await onDisk.unpack(await runs.pack(id));
    await onDisk.release();

    const back = await runs.claim(await runs.unpack(details, await folder.pack()));
    expect(same(await runs.checkpoint(back.id), checkpoint)).toBe(true);
    expect([...(await back.maps.read(1))]).toEqual([1]);
  });

  test("of work that the store refused has the stored maps too", async () => {
    const { runs, id } = await storedRun(emptyIndexedDb());
    const rescued = await runs.unpack(details, await runs.pack(id, { ...checkpoint, step: 11 }));
    expect(await runs.checkpoint(rescued)).toMatchObject({ step: 11, mapped: 2 });
  });

  test.each([
    ["text", async () => "some text, and no run at all", /safetensors/],
    ["a dataset", () => zipOf({ "a.png": "" }), /lacks checkpoint/],
    ["a checkpoint without its maps", async () => encodeCheckpoint(checkpoint), /lacks maps\/0\.png/],
    ["half a zip", async () => (await zipOf({ "checkpoint.safetensors": "" })).subarray(0, 40), /cut short/],
  ])("is not %s, which leaves nothing stored", async (_, make, cause) => {
    const bytes = emptyDisk();
    await expect(openStore(bytes).runs.unpack(details, new Blob([await make()]))).rejects.toThrow(cause);
    expect(await bytes.list("runs")).toEqual([]);
  });

  test("with any bytes changed is the same run, or is refused", async () => {
    const { runs, id } = await storedRun(emptyIndexedDb());
    const file = new Uint8Array(await (await runs.pack(id)).arrayBuffer());
    // Anywhere, or in the headers at its two ends.
    const place = fc.oneof(fc.nat(file.length - 1), fc.integer({ min: -300, max: 60 }));
    const property = fc.asyncProperty(place, fc.nat(255), async (at, value) => {
      await runs.unpack(details, new Blob([file.with(at, value)])).then(
        async (copy) => expect(same(await runs.checkpoint(copy), checkpoint)).toBe(true),
        (error) => expect(error.message).toMatch(/damaged|lacks|safetensors|limit|Unpack/),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
