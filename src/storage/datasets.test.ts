import { describe, expect, test } from "vitest";
import { pictureWork as work } from "../datasets/picture-work";
import { expandZips } from "../datasets/zip";
import { filesOf, reduced, scene, scenes, zipOf } from "../testing/picture-files";
import { byteStores, emptyDisk } from "../testing/stores";
import { InUseError, StorageFullError } from "./byte-store";
import { openStore } from "./store";

const photos = (count) => filesOf(scenes(count, (index) => `photos/${index}.png`, 32));

async function div2kZip(name, folder, numbers, scale = 1) {
  const suffix = scale > 1 ? `x${scale}` : "";
  const contents = numbers.map((number) => [
    `${folder}/${number}${suffix}.png`,
    reduced(scene(Number(number)), scale),
  ]);
  return expandZips([{ path: `${name}.zip`, blob: new Blob([await zipOf(Object.fromEntries(contents))]) }]);
}

describe.each(byteStores)("on %s", (_, open) => {
  test("a dataset keeps its files as they came, with thumbnails, under any name", async () => {
    const bytes = open();
    const files = await filesOf({
      "../x/<b>.png": scene(1),
      "../x/=1+1.jpg": scene(2),
      "../x/notes.txt": "",
    });
    const id = await openStore(bytes).datasets.add("../<i>", files, { work });

    const { datasets } = openStore(bytes);
    expect(await datasets.list()).toMatchObject([
      { id, name: "../<i>", counts: { train: 1, validation: 1, problems: 1 } },
    ]);
    await datasets.rename(id, "Mine");
    const { dataset, read, thumbnail } = await datasets.open(id, work);
    expect(dataset.name).toBe("Mine");
    expect([...(await read(files[1].path))]).toEqual([...(await files[1].read())]);
    expect([...(await thumbnail(files[0].path)).subarray(0, 2)]).toEqual([0xff, 0xd8]);

    await datasets.remove(id);
    expect(await bytes.list("datasets")).toEqual([]);
    await expect(datasets.open(id, work)).rejects.toThrow(/no longer stored/);
  });

  test("DIV2K's four zips give the same dataset together as one after another", async () => {
    const { datasets } = openStore(open());
    const zips = [
      await div2kZip("DIV2K_train_HR", "DIV2K_train_HR", ["0001", "0002"]),
      await div2kZip("DIV2K_valid_LR_bicubic_X2", "DIV2K_valid_LR_bicubic/X2", ["0801"], 2),
      await div2kZip("DIV2K_train_LR_bicubic_X2", "DIV2K_train_LR_bicubic/X2", ["0001", "0002"], 2),
      await div2kZip("DIV2K_valid_HR", "DIV2K_valid_HR", ["0801"]),
    ];
    const together = await datasets.add("DIV2K", zips.flat(), { work });
    const inTurn = await datasets.add("DIV2K", zips[0], { work });
    for (const zip of [...zips.slice(1), zips[0]]) await datasets.extend(inTurn, zip, { work });
    const { dataset } = await datasets.open(inTurn, work);
    expect(dataset).toEqual((await datasets.open(together, work)).dataset);
    expect(dataset).toMatchObject({
      layout: "DIV2K",
      scales: [2],
      heldOut: false,
      problems: [],
      warnings: [],
    });
    expect((await datasets.summary(inTurn)).bytes).toBe((await datasets.summary(together)).bytes);
  });

  test("an import that is cancelled, fails or finds no room changes nothing", async () => {
    const bytes = open();
    const { datasets } = openStore(bytes);
    const id = await datasets.add("Mine", await photos(2), { work });
    const before = await datasets.list();
    const more = await photos(5);

    const cancel = new AbortController();
    const onProgress = (done) => done === 3 && cancel.abort();
    await expect(datasets.extend(id, more, { work, signal: cancel.signal, onProgress })).rejects.toThrow(
      /aborted/,
    );
    await expect(datasets.add("Empty", [], { work })).rejects.toThrow(/no usable picture/);
    // The pictures fit, and the manifest does not.
    const put = (entries) =>
      entries.some(([key]) => key.endsWith(".json"))
        ? Promise.reject(new StorageFullError())
        : bytes.put(entries);
    const full = openStore({ ...bytes, put }).datasets;
    await expect(full.extend(id, more, { work })).rejects.toThrow(StorageFullError);
    await expect(full.add("More", more, { work })).rejects.toThrow(StorageFullError);

    expect(await datasets.list()).toEqual(before);
    expect(await bytes.list("datasets")).toEqual([id]);
    expect(await bytes.list(`datasets/${id}/parts`)).toHaveLength(1);
  });
});

test("another file at a stored path is refused, even if it is as large", async () => {
  const { datasets } = openStore(emptyDisk());
  const [file] = await photos(1);
  const id = await datasets.add("Mine", [file], { work });
  const other = { ...file, read: async () => (await file.read()).with(99, 0) };
  await expect(datasets.extend(id, [other], { work })).rejects.toThrow(/already has another photos\/0\.png/);
});

test("a file that was left out can be replaced by a sound one", async () => {
  const bytes = emptyDisk();
  const { datasets } = openStore(bytes);
  const sound = await photos(3);
  const [cut] = await filesOf({ [sound[1].path]: (await sound[1].read()).subarray(0, 200) });
  const id = await datasets.add("Mine", sound.with(1, cut), { work });
  await datasets.extend(id, sound, { work });
  const { dataset, read } = await datasets.open(id, work);
  expect([dataset.items.length, dataset.problems]).toEqual([3, []]);
  expect(await read(cut.path)).toHaveLength(sound[1].size);
  const [firstPart] = (await bytes.list(`datasets/${id}/parts`)).sort();
  expect(await bytes.list(`datasets/${id}/parts/${firstPart}`)).toHaveLength(4); // Two files, two thumbnails.
});

test("in one drop, a copy of a file is passed over, and another file at its path is named", async () => {
  const { datasets } = openStore(emptyDisk());
  const [first, second] = await photos(2);
  const other = { ...second, read: async () => (await second.read()).with(99, 0) };
  const { dataset } = await datasets.open(
    await datasets.add("Mine", [first, second, first, other], { work }),
    work,
  );
  expect(dataset).toMatchObject({ items: [{ hr: first.path }], problems: [{ file: second.path }] });
});

test("sweeping frees what a killed import left, and spares one that is under way", async () => {
  const bytes = emptyDisk();
  const { datasets } = openStore(bytes);
  await bytes.put([["datasets/1-dead/parts/1/0", new Uint8Array(9)]]);
  const [file] = await photos(1);
  async function read() {
    await datasets.sweep();
    const [underWay] = await bytes.list("datasets");
    await expect(datasets.remove(underWay)).rejects.toThrow(InUseError);
    return file.read();
  }
  const id = await datasets.add("Mine", [{ ...file, read }], { work });
  await bytes.put([[`datasets/${id}/parts/dead/0`, new Uint8Array(9)]]);
  await datasets.sweep();
  expect(await bytes.list("datasets")).toEqual([id]);
  expect(await bytes.list(`datasets/${id}/parts`)).toHaveLength(1);
  expect(await (await datasets.open(id, work)).read(file.path)).toHaveLength(file.size);
});
