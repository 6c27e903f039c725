import { expect, test, vi } from "vitest";
import { pictureWork } from "../datasets/picture-work";
import { filesOf, openFiles, reduced, scene } from "../testing/picture-files";
import { emptyDisk } from "../testing/stores";
import { rememberingChecks } from "./remembered-checks";

const pairOf = (hr, lr) => filesOf({ "hr/a.png": scene(hr, 320), "lr/a.png": reduced(scene(lr, 320), 2) });

async function importThrough(cache, files) {
  const check = vi.fn(pictureWork.check);
  const { dataset } = await openFiles(files, { work: rememberingChecks({ ...pictureWork, check }, cache) });
  return { dataset, decoded: check.mock.calls.length };
}

test("a pair is decoded for the first check only, and again once either file has changed", async () => {
  const cache = emptyDisk();
  const first = await importThrough(cache, await pairOf(1, 1));
  expect(first.decoded).toBe(1);
  expect(await importThrough(cache, await pairOf(1, 1))).toEqual({ ...first, decoded: 0 });
  for (const changed of [await pairOf(1, 2), await pairOf(2, 1)]) {
    expect(await importThrough(cache, changed)).toEqual(await importThrough(emptyDisk(), changed));
  }
});

test("a cache that is damaged and cannot be written changes nothing", async () => {
  const broken = {
    get: async () => Uint8Array.of(1, 2, 3),
    put: () => Promise.reject(new Error("Read-only")),
  };
  const files = await pairOf(1, 1);
  expect(await importThrough(broken, files)).toEqual(await importThrough(emptyDisk(), files));
});
