import { expect, test } from "vitest";
import { changeRecipe } from "../recipe/parse";
import { openContents, reduced, scene, scenes } from "../testing/picture-files";
import { chooseItems } from "./run-items";

const train = await openContents(scenes(40, (index) => `train/${index}.png`, 96));
const choose = (validation) => chooseItems(changeRecipe({ patch: 8 }), { train, validation });

test("another set's pictures that look like training pictures draw a warning", async () => {
  const validation = await openContents({
    "val/resaved.jpg": scene(1, 96),
    "val/smaller.png": reduced(scene(2, 96), 2),
    "val/new.png": scene(99, 96),
  });
  const chosen = choose(validation);
  expect(chosen.warning).toMatch(/val\/resaved\.jpg looks like .* train\/1\.png, and 1 more/);
  expect(chosen.train.items).toHaveLength(40);

  // As the first release stored them.
  for (const item of validation.dataset.items) delete item.sketch;
  expect(choose(validation).warning).toBeUndefined();
});

test("other pictures draw none, nor does a copy that is kept out of training", async () => {
  const others = Array.from({ length: 40 }, (_, index) => [`val/${index}.png`, scene(39 + index, 96)]);
  const { warning, skipped } = choose(await openContents(Object.fromEntries(others)));
  expect([warning, skipped.map(({ file }) => file)]).toEqual([undefined, ["train/39.png"]]);
});
