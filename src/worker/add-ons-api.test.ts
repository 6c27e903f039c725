import "fake-indexeddb/auto";
import { afterEach, expect, test, vi } from "vitest";
import { lpipsAlex } from "../testing/add-on-file";

vi.stubGlobal("navigator", { hardwareConcurrency: 1 });
const { download, keep, list, remove } = await import("./add-ons-api");

const keptIds = async () => (await list()).filter(({ kept }) => kept).map(({ id }) => id);

function downloadFrom(publisher) {
  vi.stubGlobal("fetch", publisher);
  const emit = vi.fn();
  return { emit, done: download({ id: "lpips-alex" }, { signal: new AbortController().signal, emit }) };
}

afterEach(() => remove({ id: "lpips-alex" }));

test("keeps a dropped add-on whatever its name, and no other file", async () => {
  expect(await keep({ file: new File([lpipsAlex.slice(0, 900)], "alex.pth") })).toBeUndefined();
  expect(await keptIds()).toEqual([]);
  expect(await keep({ file: new File([lpipsAlex], "mine.safetensors") })).toMatchObject({ id: "lpips-alex" });
  expect(await keptIds()).toEqual(["lpips-alex"]);
});

test("fetches an add-on and counts its bytes", async () => {
  const { emit, done } = downloadFrom(async () => new Response(lpipsAlex));
  await done;
  expect(emit.mock.lastCall[0].done).toBe(lpipsAlex.length);
  expect(await keptIds()).toEqual(["lpips-alex"]);
});

test.each([
  ["refuses", () => Promise.reject(new TypeError("Failed to fetch"))],
  ["has moved the file", async () => new Response("", { status: 404 })],
  ["sends something else", async () => new Response("<html>")],
])("gives the remedy when the publisher %s", async (_, publisher) => {
  await expect(downloadFrom(publisher).done).rejects.toThrow("Save alex.pth by its link");
  expect(await keptIds()).toEqual([]);
});
