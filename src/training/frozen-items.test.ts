import { expect, test } from "vitest";
import { loadPair } from "../datasets/pairs";
import { pictureWork as work } from "../datasets/picture-work";
import { openStore } from "../storage/store";
import { filesOf, openContents, reduced, scene, scenes } from "../testing/picture-files";
import { smallRecipe } from "../testing/runs";
import { emptyDisk } from "../testing/stores";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint";
import { freeze, frozenItems, withoutLostPictures } from "./frozen-items";
import { startCheckpoint } from "./start";

const darker = (picture) => ({ ...picture, rgb: picture.rgb.map((value) => 0.9 * value) });

/** Three pictures in each folder. A folder with a scale holds LR pictures that we would not make. */
async function open(folders) {
  const files = Object.entries(folders).flatMap(([folder, scale]) =>
    [1, 2, 3].map((seed) => [
      `${folder}/${seed}.png`,
      scale === 1 ? scene(seed, 48) : darker(reduced(scene(seed, 48), scale)),
    ]),
  );
  return { train: await openContents(Object.fromEntries(files)) };
}

async function begin(folders, changes = {}) {
  const data = await open(folders);
  const checkpoint = decodeCheckpoint(encodeCheckpoint(startCheckpoint(smallRecipe(changes), data)));
  const pairsIn = (data) =>
    Promise.all(
      Object.values(frozenItems(checkpoint, data)).flatMap((set) =>
        set.items.map(async (item) => (await loadPair(set.data, item, checkpoint.recipe)).input),
      ),
    );
  return { inputs: await pairsIn(data), inputsFrom: async (later) => pairsIn(await open(later)) };
}

test.each([
  ["LR files join its HR pictures", { "set/hr": 1 }, { "set/hr": 1, "set/lr": 2 }],
  ["its folder is renamed", { "set/hr": 1, "set/lr": 2 }, { "moved/hr": 1, "moved/lr": 2 }],
  ["its outer folder goes", { "set/hr": 1, "set/lr": 2 }, { hr: 1, lr: 2 }],
  ["another scale's files go", { hr: 1, "lr/x2": 2, "lr/x3": 3 }, { hr: 1, "lr/x2": 2 }],
])("a run keeps its inputs when %s", async (_, before, after) => {
  const { inputs, inputsFrom } = await begin(before);
  expect(inputs).toHaveLength(3);
  expect(await inputsFrom(after)).toEqual(inputs);
});

test.each([
  ["are gone", { hr: 1, lr: 2 }, { hr: 1 }, {}],
  ["are of another kind", { hr: 1, lr_mild: 2 }, { hr: 1, lr_wild: 2 }, {}],
  [
    "for pretraining are gone",
    { hr: 1, "lr/x2": 2, "lr/x4": 4 },
    { hr: 1, "lr/x4": 4 },
    { scale: 4, pretrainShare: 0.5 },
  ],
])("a run does not go on when its LR files %s", async (_, before, after, changes) => {
  const { inputsFrom } = await begin(before, changes);
  await expect(inputsFrom(after)).rejects.toThrow(/This run uses lr.*no longer has/);
});

test("a stored run goes on when LR files for only some of its pictures are added", async () => {
  const { datasets } = openStore(emptyDisk());
  const id = await datasets.add("Mine", await filesOf(scenes(3, (index) => `hr/${index}.png`)), { work });
  const before = { train: await datasets.open(id, work) };
  const run = startCheckpoint(smallRecipe(), before);
  for (const index of [0, 1]) {
    await datasets.extend(id, await filesOf({ [`lr/${index}.png`]: reduced(scene(index), 2) }), { work });
    const after = { train: await datasets.open(id, work) };
    expect(after.train.dataset.items).toHaveLength(index + 1);
    expect(freeze(frozenItems(run, after), run.recipe)).toEqual(freeze(frozenItems(run, before), run.recipe));
  }
});

test("a run names a picture that has changed, and can go on without it", async () => {
  const files = {
    ...scenes(3, (index) => `train/${index}.png`),
    "val/a.png": scene(8),
    "val/b.png": scene(9),
  };
  const scores = { psnr: 30, ssim: 0.9 };
  const final = { last: scores, best: scores, baseline: scores, protocol: "Y" };
  const run = { ...startCheckpoint(smallRecipe(), { train: await openContents(files) }), mapped: 3, final };
  const replacing = async (path) => ({ train: await openContents({ ...files, [path]: scene(20) }) });

  const data = await replacing("train/1.png");
  expect(() => frozenItems(run, data)).toThrow(/another picture than train\/1.png now holds/);
  const without = withoutLostPictures(run, data);
  expect(without).toMatchObject({ mapped: 0, final });
  expect(frozenItems(without, data).train.items.map(({ name }) => name)).toEqual(["0", "2"]);
  expect(withoutLostPictures(run, await replacing("val/a.png"))).toMatchObject({
    mapped: 3,
    final: undefined,
  });
});

test("a fingerprint is as stored runs have it", async () => {
  const rgb = Uint8Array.from({ length: 3 * 200 * 180 }, (_, index) => (index * index) >> 9);
  const { dataset } = await openContents({ "a.png": { width: 200, height: 180, rgb, grey: false } });
  expect(dataset.items[0].fingerprint).toBe(1374052040);
});
