import { expect, test } from "vitest";
import { loadPair } from "../datasets/pairs";
import { openContents, reduced, scene } from "../testing/picture-files";
import { smallRecipe } from "../testing/runs";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint";
import { frozenItems } from "./frozen-items";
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
