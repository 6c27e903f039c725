import { expect, test } from "vitest";
import { parseRecipe, specOf } from "../recipe/parse";
import { presetRecipe } from "../recipe/presets";
import { MAX_STEPS } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import { addLoss } from "./curves";
import { finishingFrom, keepToHours } from "./ending";
import { peakRates, rateShare } from "./schedule";

const sharesAt = (recipe, steps) =>
  steps.map((step) =>
    rateShare(
      recipe,
      stagesOf(recipe).find(({ end }) => step < end),
      step,
    ),
  );

test("the default rates rise over 20 steps, hold until half-way and fall to zero", () => {
  const recipe = parseRecipe({ steps: 400 });
  expect(peakRates(recipe)).toEqual({ muonRate: 0.015, adamRate: 0.005 });
  expect(sharesAt(recipe, [0, 9, 19, 200, 300, 375])).toEqual([0.05, 0.5, 1, 1, 0.5, 0.125]);
});

test("the paper's rate halves at its steps, and starts again at ×4", () => {
  const recipe = presetRecipe("cutblur-edsr-pretrained");
  expect(peakRates(recipe).adamRate).toBe(1e-4);
  const steps = [0, 199_999, 200_000, 400_000, 699_999, 700_000, 900_000];
  expect(sharesAt(recipe, steps)).toEqual([1, 1, 0.5, 0.25, 0.125, 1, 0.5]);
});

test("finishing now decays over a twentieth of the steps so far, but not while pretraining", () => {
  const recipe = finishingFrom(parseRecipe({ steps: 10_000 }), 2000);
  expect(sharesAt(recipe, [1999, 2000, 2050, 2075])).toEqual([1, 1, 0.5, 0.25]);
  expect(() => finishingFrom(presetRecipe("cutblur-edsr-pretrained"), 5)).toThrow(/after step 700000/);
});

test("hours become steps once the pace is known, and a run that falls behind finishes early", () => {
  const recipe = parseRecipe({ hours: 1, steps: MAX_STEPS });
  const at = (state, pace) => keepToHours({ recipe, spec: specOf(recipe), ...state }, pace);
  expect(at({ step: 100, seconds: 10 }, 10)).toBe(recipe);
  const planned = at({ step: 1200, seconds: 120 }, 10);
  expect(planned.steps).toBe(36_000);
  expect(at({ recipe: planned, step: 35_000, seconds: 3500 }, 10)).toBe(planned);
  expect(at({ recipe: planned, step: 18_000, seconds: 3450 }, 5).finish).toEqual({
    from: 18_000,
    to: 18_900,
  });
});

test.each([
  ["grows after a slow start", {}, 4000, 72_000],
  ["stays once its rates have begun to fall", {}, 20_000, 36_000],
  [
    "grows before its augmentations begin",
    { augment: { methods: { cutblur: { enabled: true } } } },
    4000,
    72_000,
  ],
  ["stays once they have", { augment: { methods: { cutblur: { enabled: true } } } }, 8000, 36_000],
  ["stays once its first stage is over", { scale: 4, pretrainShare: 0.1 }, 4000, 36_000],
])("a plan for an hour that is twice as fast as thought %s", (_, changes, step, steps) => {
  const recipe = parseRecipe({ hours: 1, steps: 36_000, ...changes });
  expect(keepToHours({ recipe, spec: specOf(recipe), step, seconds: step / 20 }, 20).steps).toBe(steps);
});

test("the loss curve of a million steps stays small and keeps its means", () => {
  const points = [];
  for (let step = 1; step <= 1_000_000; step++) addLoss(points, step, step);
  expect(points.length).toBeLessThanOrEqual(1024);
  expect(points.at(-1).step).toBe(1_000_000);
  for (const { step, value, count } of points) expect(value).toBeCloseTo(step - (count - 1) / 2, 3);
});
