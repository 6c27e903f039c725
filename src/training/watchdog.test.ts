import { afterAll, expect, test } from "vitest";
import { openTestEngine } from "../testing/engines";
import { memoryContext, smallRecipe, waveDataset } from "../testing/runs";
import { decodeCheckpoint } from "./checkpoint";
import { Run } from "./run";
import { DivergenceError } from "./run-types";
import { startCheckpoint } from "./start";
import { LossWatch } from "./watchdog";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());
const data = await waveDataset();
const learning = smallRecipe({ steps: 300, modelSettings: { channels: 16 } });
const good = await new Run(startCheckpoint(learning, { train: data }), memoryContext(engine, data)).train();

/** The good run goes on, with every weight set to `fill` if that is given. */
function goingOn(changes, fill) {
  const weights = structuredClone(good.weights);
  if (fill !== undefined) for (const { values } of weights.values()) values.fill(fill);
  const context = memoryContext(engine, data);
  const recipe = smallRecipe(good.recipe, { steps: 2000, batch: 1 }, changes);
  return { run: new Run({ ...good, weights, recipe }, context), saved: context.saved };
}

const frozen = { optimizer: { adamRate: 1e-7, muonRate: 1e-7 } };

test.each([
  ["at too high a rate", { optimizer: { kind: "adam", adamRate: 0.1, beta1: 0.999, beta2: 0 } }, undefined],
  ["to the identity", frozen, 0],
])("a run that collapses %s stops, and saves nothing of it", async (_, changes, fill) => {
  const { run, saved } = goingOn(changes, fill);
  await expect(run.train({ everyValidation: true })).rejects.toThrow(DivergenceError);
  expect(saved).toEqual([]);
});

test("a collapse that no validation has shown yet is saved neither on request nor on a pause", async () => {
  const { run, saved } = goingOn({}, 0.05);
  const asked = run.save();
  await expect(run.train({ stopAt: 303 })).rejects.toThrow(/collapsed at step 303/);
  expect([(await asked).step, saved]).toEqual([300, []]);
});

test("a pause is saved while a fall below bicubic may still be a dip", async () => {
  const { run, saved } = goingOn(frozen, 0);
  await run.train({ stopAt: 303 });
  expect(decodeCheckpoint(saved.at(-1)).step).toBe(303);
});

test("a run without validation stops once its loss has exploded for good", async () => {
  const context = { ...memoryContext(engine, data), data: { train: data, validation: "none" } };
  const checkpoint = startCheckpoint(smallRecipe(frozen, { steps: 300 }), context.data);
  for (const { values } of checkpoint.weights.values()) values.fill(2);
  await expect(new Run(checkpoint, context).train()).rejects.toThrow(/loss exploded at step 1\./);
  expect(context.saved).toEqual([]);
});

test("a spike of the loss is forgiven", () => {
  const watch = new LossWatch(learning.loss);
  for (let step = 1; step <= 500; step++) watch.check(step % 100 === 0 ? 0.1 : 1e6, step);
  expect(watch.hasExploded).toBe(false);
});

test("a picture that is not finite in validation is a divergence too", async () => {
  const context = memoryContext(engine, data);
  const finished = { ...good, final: undefined, weights: structuredClone(good.weights) };
  for (const { values } of finished.weights.values()) values.fill(1e30);
  await expect(new Run(finished, context).train()).rejects.toMatchObject({
    name: "DivergenceError",
    message: expect.stringMatching(/no longer finite at step 300/),
  });
});
