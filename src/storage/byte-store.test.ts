import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { byteStores, scratchFolder } from "../testing/stores";
import { claim, InUseError, within } from "./byte-store";
import { diskBytes } from "./disk-node";

const bytes = (...values) => new Uint8Array(values);

describe.each(byteStores)("on %s", (_, open) => {
  test("gives back what was put, and only the part of a buffer that was meant", async () => {
    const store = open();
    await store.put([
      ["a/one", bytes(1)],
      ["a/two", bytes(1, 2, 3).subarray(1)],
      ["a/none", bytes()],
    ]);
    await store.put([["a/one", bytes(4)]]);
    const read = async (key) => (await store.get(key)) && [...(await store.get(key))];
    expect(await Promise.all(["a/one", "a/two", "a/none", "a/three", "b/one"].map(read))).toEqual([
      [4],
      [2, 3],
      [],
      undefined,
      undefined,
    ]);
  });

  test("lists and removes a folder without touching names that begin like it", async () => {
    const store = within(open(), "top");
    await store.put(["a/1", "a/deep/2", "a-b", "a.b/1", "a0", "ab/1"].map((key) => [key, bytes(1)]));
    expect((await store.list("")).sort()).toEqual(["a", "a-b", "a.b", "a0", "ab"]);
    expect((await store.list("a")).sort()).toEqual(["1", "deep"]);
    await store.remove("a");
    expect((await store.list("")).sort()).toEqual(["a-b", "a.b", "a0", "ab"]);
    expect(await store.list("a")).toEqual([]);
  });

  test("a folder has one writer at a time, also when two ask at once", async () => {
    const store = within(open(), "top");
    const answers = await Promise.all([store.lock(""), store.lock("")]);
    const [release, ...others] = answers.filter(Boolean);
    expect(others).toEqual([]);
    await expect(claim(store, "run")).rejects.toThrow(InUseError);
    await release();
    await (await claim(store, "run"))();
  });

  test.each(["../x", "a/../../x", "/x", "a\\..\\x", ".lock"])(
    "refuses the key %s, and writes nothing",
    async (key) => {
      const store = open();
      await expect(
        store.put([
          ["a/fine", bytes(1)],
          [key, bytes(1)],
        ]),
      ).rejects.toThrow(/not the name/);
      await expect(store.remove(key)).rejects.toThrow(/not the name/);
      expect(await store.list("a")).toEqual([]);
    },
  );
});

test("a claim on disk leaves one hidden file", async () => {
  const folder = scratchFolder();
  await (await claim(diskBytes(folder), "run"))();
  expect(readdirSync(folder)).toEqual([".lock"]);
});
