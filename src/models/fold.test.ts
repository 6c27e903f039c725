import { afterAll, expect, test } from "vitest";
import { enlargeNearest } from "../image/resize";
import { openTestEngine } from "../testing/engines";
import { noisePicture } from "../testing/noise-pictures";
import { largestDifference, smallModel, smallSettings, wholePass } from "../testing/small-models";
import { foldModel, unfoldModel } from "./fold";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());

const lr = noisePicture(6, 4);
const cases = Object.keys(smallSettings).flatMap((name) => [2, 3, 4].map((scale) => [name, scale]));

test.each(cases)("%s ×%i computes the same when folded, and when unfolded again", async (name, scale) => {
  const model = smallModel(name, scale);
  const enlarged = enlargeNearest(lr, scale);
  const expected = await wholePass(engine, model, enlarged);
  const folded = foldModel(model);
  expect(largestDifference(await wholePass(engine, folded, lr), expected)).toBeLessThan(1e-5);
  expect(largestDifference(await wholePass(engine, unfoldModel(folded), enlarged), expected)).toBeLessThan(
    1e-5,
  );
});

test.each([2, 4])("at ×%i, folding undoes unfolding bit for bit", (scale) => {
  const model = smallModel("rrdb", scale, "lr");
  expect(foldModel(unfoldModel(model))).toEqual(model);
});

test("a network on a bicubic enlargement does not fold", () => {
  expect(() => foldModel(smallModel("compact-s", 2, "bicubic"))).toThrow(/bicubic/);
});
