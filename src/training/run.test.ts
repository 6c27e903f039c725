import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { DeviceLostError, OutOfMemoryError } from "../compute/engine";
import { loadPair } from "../datasets/pairs";
import { Upscaler } from "../inference/upscaler";
import { resolveProtocol } from "../metrics/protocol";
import { psnr } from "../metrics/psnr";
import { augmentNames, onlyAugments } from "../recipe/augment-choice";
import { stagesOf } from "../recipe/stages";
import { backends, openTestEngine } from "../testing/engines";
import { memoryContext, smallRecipe, waveDataset } from "../testing/runs";
import { smallSettings } from "../testing/small-models";
import { importModel } from "../weights/import";
import { encodeModel } from "../weights/model-file";
import { decodeCheckpoint, isFinished } from "./checkpoint";
import { GradientPass } from "./gradient-pass";
import { modelOf } from "./model-of";
import { Run } from "./run";
import { chooseItems } from "./run-items";
import { startCheckpoint } from "./start";
import { Stepper } from "./stepper";
import { Validator } from "./validator";

const data = await waveDataset();

function useEngine(backend) {
  const kit = {
    context: (changes = {}) => ({ ...memoryContext(kit.engine, data), ...changes }),
    open: (recipe, context = kit.context()) => new Run(startCheckpoint(recipe, context.data), context),
  };
  beforeAll(async () => {
    kit.engine = await openTestEngine(backend);
  });
  afterAll(() => kit.engine.dispose());
  return kit;
}

const learning = smallRecipe({ steps: 300, modelSettings: { channels: 16 } });
const moa = { augment: { ...onlyAugments(["moa"]), probability: 1 } };

describe.each(backends)("a run on %s", (backend) => {
  const kit = useEngine(backend);

  test("takes turns with a validation that has no room, and recovers from a full device only on a GPU", async () => {
    const recipe = smallRecipe({ steps: 27 });
    const whole = await kit.open(recipe).train();
    const held = [];
    const { compile } = GradientPass.prototype;
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(GradientPass.prototype, "compile").mockImplementation(function (options) {
      held.push(kit.engine.memory().tensors);
      return compile.call(this, options);
    });
    const score = vi.spyOn(Validator.prototype, "scoreLive").mockRejectedValueOnce(new OutOfMemoryError());
    expect((await kit.open(recipe).train()).weights).toEqual(whole.weights);
    expect(held).toEqual([held[0], held[0]]);

    score.mockRejectedValue(new OutOfMemoryError());
    await expect(kit.open(recipe).train()).rejects.toThrow(
      backend === "webgpu" ? DeviceLostError : OutOfMemoryError,
    );
  });

  test("learns to beat bicubic", async () => {
    const { final, curves, best, calibration } = await kit.open(learning).train();
    expect(final.last.psnr).toBeGreaterThan(final.baseline.psnr + 0.3);
    expect(curves.validation.at(-1)).toEqual({ step: 300, ...final.last });
    expect(best.psnr).toBe(Math.max(...curves.validation.map(({ psnr }) => psnr)));
    expect(calibration.errors.length).toBeGreaterThan(0);
  });

  test.each([
    ["MoA and a running average", { ...moa, optimizer: { ema: 0.9 } }, [1, 5]],
    ["EU-DC and MoA", { ...moa, model: "eudc-s" }, [2, 4, 6]],
  ])("with %s, stopped and resumed, equals an unbroken one bit for bit", async (_, changes, stops) => {
    await expectExactResume(kit, smallRecipe(changes), stops);
  });

  test("holds as much memory at step 500 as at step 50, with validation and saving between", async () => {
    const memory = [];
    const context = kit.context({
      previews: true,
      async save({ step }) {
        if (step < 510) memory.push(kit.engine.memory());
      },
      onEvent(event) {
        if (event.kind === "preview" && [40, 250, 475].includes(event.step)) run.save();
      },
    });
    const before = kit.engine.memory().tensors;
    const run = kit.open(smallRecipe({ ...moa, steps: 510, batch: 1, patch: 4 }), context);
    await run.train({ everyValidation: true });
    expect(memory.length).toBeGreaterThanOrEqual(3);
    expect(memory).toEqual(memory.map(() => memory[0]));
    expect(kit.engine.memory().tensors).toBe(before);
  });

  test("stops at a loss that is not finite, and saves nothing of it", async () => {
    const context = kit.context();
    const checkpoint = startCheckpoint(smallRecipe(), context.data);
    checkpoint.weights.get("body.0.weight").values.fill(3e38);
    await expect(new Run(checkpoint, context).train()).rejects.toThrow(
      /loss became (NaN|Infinity) at step 1\./,
    );
    expect(context.saved).toEqual([]);
  });
});

async function expectExactResume(kit, recipe, stops) {
  const unbroken = await kit.open(recipe).train();
  const context = kit.context();
  let checkpoint = { ...startCheckpoint(recipe, context.data), kernels: unbroken.kernels };
  for (const stopAt of [...stops, undefined]) {
    await new Run(checkpoint, context).train({ stopAt });
    checkpoint = decodeCheckpoint(context.saved.at(-1));
    expect(checkpoint.step).toBe(stopAt ?? recipe.steps);
  }
  expect(checkpoint.weights).toEqual(unbroken.weights);
  expect(checkpoint.curves.loss).toEqual(unbroken.curves.loss);
}

const meanLoss = (points) => points.reduce((sum, { value }) => sum + value, 0) / points.length;

describe("a run", () => {
  const kit = useEngine("wasm");

  test.each(Object.keys(smallSettings))("of %s learns", async (model) => {
    const recipe = smallRecipe({ model, steps: 40, batch: 1, patch: 12 });
    const { curves } = await kit.open(recipe).train({ everyValidation: true });
    expect(curves.validation.at(-1).psnr).toBeGreaterThan(curves.validation[0].psnr);
  });

  test.each(augmentNames)("with %s takes another course than without", async (name) => {
    const plain = smallRecipe({ model: "edsr-baseline", augmentDelay: 0, augment: { probability: 1 } });
    const without = await kit.open(plain).train();
    const augment = { ...onlyAugments([name]), probability: 1 };
    const augmented = await kit
      .open(smallRecipe(plain, { augment }, { augment: { methods: { cutout: { rate: 0.1 } } } }))
      .train();
    expect(augmented.final.last.psnr).toBeGreaterThan(5);
    expect(augmented.weights).not.toEqual(without.weights);
  });

  test.each([
    { task: "denoise" },
    { task: "jpeg" },
    { scale: 3, degradation: "realistic" },
    { scale: 4, entry: "lr" },
    { entry: "bicubic", optimizer: { kind: "adam", clip: 0.01, schedule: "halve", halveAt: [0.5] } },
  ])("with %j lowers its loss", async (changes) => {
    const { loss } = (await kit.open(smallRecipe({ steps: 60 }, changes)).train()).curves;
    expect(meanLoss(loss.slice(-10))).toBeLessThan(meanLoss(loss.slice(0, 10)));
  });

  test("pretrains at ×2 and carries its body into ×4", async () => {
    const recipe = smallRecipe({ scale: 4, pretrainShare: 0.5, optimizer: { muonRate: 1e-7 } });
    const context = kit.context();
    const pretrained = await kit.open(recipe, context).train({ stopAt: 4 });
    expect(pretrained.spec.scale).toBe(2);
    pretrained.weights.get("body.2.weight").values.fill(0.125);
    const done = await new Run(pretrained, context).train();
    expect(done.spec.scale).toBe(4);
    expect(done.weights.get("body.2.weight").values[0]).toBeCloseTo(0.125, 4);
  });

  test("of EU-DC ends with a gate threshold that costs its validation pictures at most 0.05 dB", async () => {
    const done = await kit.open(smallRecipe({ model: "eudc-s", steps: 200 })).train();
    const model = await importModel(encodeModel(modelOf(done, "last")), "model");
    expect(model.gateThreshold).toBeGreaterThanOrEqual(0);
    const { input, target } = await loadPair(data, data.dataset.items.at(-1), done.recipe);
    const upscaler = new Upscaler(kit.engine, model);
    const { picture } = await upscaler.upscale(input, { adaptive: true });
    upscaler.dispose();
    expect(psnr(picture, target, resolveProtocol("usual", done.recipe))).toBeGreaterThan(
      done.final.last.psnr - 0.05,
    );
  });

  test("pauses in the middle of stage 2, and goes on from the next map", async () => {
    const recipe = smallRecipe({ model: "eudc-s" });
    const context = kit.context();
    const pause = new AbortController();
    const write = vi.spyOn(context.maps, "write");
    context.onEvent = (event) => event.activity?.startsWith("Stage 2") && event.done === 2 && pause.abort();
    const paused = await kit.open(recipe, context).train({ signal: pause.signal });
    expect(paused).toMatchObject({ step: 4, mapped: 2 });
    const done = await new Run(decodeCheckpoint(context.saved.at(-1)), context).train();
    expect(write.mock.calls.map(([index]) => index)).toEqual([0, 1, 2, 3]);
    expect(done.weights).toEqual((await kit.open(recipe).train()).weights);
  });

  test("takes its best weights anew once it is validated on other pixels", async () => {
    const paused = await kit.open(smallRecipe({ steps: 20 })).train({ stopAt: 10 });
    const best = { ...paused.best, psnr: paused.best.psnr + 3 };
    const bestAfter = async (shift) => {
      const live = { ...paused.curves.live, baseline: { psnr: paused.curves.live.baseline.psnr + shift } };
      return (await new Run({ ...paused, best, curves: { ...paused.curves, live } }, kit.context()).train())
        .best;
    };
    expect([(await bestAfter(0)).step, (await bestAfter(3)).step]).toEqual([10, 20]);
  });

  test("saves at least once a minute, by itself", async () => {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
    const times = [0];
    const context = kit.context({
      save: async () => void times.push(now),
      onEvent(event) {
        if (event.kind === "progress") now += 10_000;
      },
    });
    await kit
      .open(smallRecipe({ steps: 30 }), context)
      .train()
      .finally(() => clock.mockRestore());
    expect(now).toBe(300_000);
    expect(Math.max(...times.slice(1).map((time, index) => time - times[index]))).toBeLessThan(60_000);
  });

  test("replays a toggle and an early finish from its recipe", async () => {
    const onEvent = (event) => {
      if (event.kind !== "preview") return;
      if (event.step === 10) run.setAugment(smallRecipe(moa).augment);
      if (event.step === 20) run.finishNow();
    };
    const run = kit.open(smallRecipe({ steps: 1000 }), kit.context({ previews: true, onEvent }));
    const steered = await run.train({ everyValidation: true });
    expect(steered.recipe).toMatchObject({ changes: [{ step: 10 }], finish: { from: 20, to: 40 } });
    expect([steered.step, isFinished(steered)]).toEqual([40, true]);
    expect((await kit.open(steered.recipe).train()).weights).toEqual(steered.weights);
  });

  test("splits a batch that does not fit, and sums its gradients", async () => {
    const recipe = smallRecipe({ batch: 6, steps: 3, optimizer: { kind: "adam" } });
    const whole = await kit.open(recipe).train();
    const compile = vi.spyOn(GradientPass.prototype, "compile");
    compile.mockRejectedValueOnce(new OutOfMemoryError()).mockRejectedValueOnce(new OutOfMemoryError());
    const split = await kit.open(recipe).train();
    compile.mockRestore();
    expect(split.curves.loss).not.toEqual(whole.curves.loss);
    for (const [name, { values }] of whole.weights) {
      const errors = values.map((value, index) => Math.abs(value - split.weights.get(name).values[index]));
      expect(Math.max(...errors)).toBeLessThan(1e-5);
    }
  });

  test("whose patch does not fit names one that does", async () => {
    const recipe = smallRecipe({ model: "srcnn", modelSettings: { channels: 256 }, scale: 4, patch: 512 });
    const { weights } = startCheckpoint(smallRecipe(recipe, { patch: 8 }), { train: data });
    const stepper = new Stepper(kit.engine, recipe, stagesOf(recipe)[0], { weights });
    await expect(stepper.step({}, 0, recipe)).rejects.toThrow(/512×512 does not fit.*A patch of 128 does/);
    stepper.dispose();
  });

  test("fine-tunes a model at another scale, and says so before it starts if an add-on is missing", async () => {
    const context = kit.context();
    const model = modelOf(await kit.open(smallRecipe()).train(), "last");
    const start = startCheckpoint(smallRecipe({ model: "srcnn", scale: 3 }), context.data, {
      name: "first",
      model,
    });
    expect(start.recipe).toMatchObject({ model: "compact-s", fineTunes: "first", scale: 3 });
    expect(start.recipe.optimizer).toMatchObject({ muonRate: 0.015, adamRate: 0.005 });
    expect(start.weights.get("body.2.weight")).toEqual(model.weights.get("body.2.weight"));
    await expect(kit.open(smallRecipe({ patch: 16, loss: { perceptual: 1 } })).train()).rejects.toThrow(
      /VGG19/,
    );
  });
});

test("copies of validation pictures are not trained on, unless the two sets are one", () => {
  const withItems = (items) => ({ ...data, dataset: { ...data.dataset, items } });
  const [first, ...others] = data.dataset.items.filter(({ split }) => split === "train");
  const validation = withItems([{ ...first, hr: "copy.png" }]);
  const chosen = chooseItems(smallRecipe(), { train: data, validation });
  expect(chosen.train.items).toEqual(others);
  expect(chosen.skipped).toEqual([
    { file: first.hr, reason: expect.stringMatching(/validation picture too/) },
  ]);
  const same = chooseItems(smallRecipe(), { train: data, validation: data });
  expect([same.train.items.length, same.warning]).toEqual([4, expect.stringMatching(/too high/)]);
});
