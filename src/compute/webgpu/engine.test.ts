import * as tf from "@tensorflow/tfjs-core";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { bodyFilters } from "../../models/analysis";
import { listParameters } from "../../models/parameters";
import { buildNetwork, makeSpec } from "../../models/registry";
import { openTestEngine } from "../../testing/engines";
import { always } from "../../testing/gradient-check";
import { openDawn } from "../dawn-node";
import { DeviceWeights } from "../device-weights";
import { DeviceLostError, OutOfMemoryError } from "../engine";
import { evaluate } from "../evaluate";
import { kernels } from "../kernels";
import { l1Loss } from "../losses";
import { Optimizer } from "../optimizer";
import { WebGpuEngine } from "./engine";
import { convolutionProblem, productProblem } from "./problems";
import { Trial } from "./trial";
import { Tuner } from "./tuner";

let engine: WebGpuEngine;
beforeEach(async () => {
  engine = await openTestEngine("webgpu");
});
afterEach(async () => {
  vi.restoreAllMocks();
  await engine.dispose();
});

describe("a failure is an error, never a result:", () => {
  test("an invalid command", async () => {
    const array = engine.allocate(4);
    array.copy(engine.allocate(2));
    await expect(array.read()).rejects.toThrow(/The GPU reported an error/);
    await expect(engine.allocate(1).read()).rejects.toThrow(/The GPU reported an error/);
  });

  test("a lost device", async () => {
    const array = engine.allocate(4);
    const program = await engine.compile(() => array.store(tf.neg(array.load([4]))));
    engine.device.gpu.destroy();
    program.run();
    await expect(array.read()).rejects.toThrow(DeviceLostError);
    await expect(engine.compile(() => {})).rejects.toThrow(DeviceLostError);
  });

  test("a program too large for the device, which harms nothing", async () => {
    const array = engine.allocate(1);
    array.write(Float32Array.of(7));
    const before = engine.memory();
    const everywhere = { sides: [2 ** 17, 2 ** 17], strides: [0, 0] };
    const body = () => array.store(tf.max(kernels().gather(array.load([1]), everywhere)));
    await expect(engine.compile(body)).rejects.toThrow(OutOfMemoryError);
    expect(() => engine.allocate(2 ** 40)).toThrow(OutOfMemoryError);
    expect(engine.memory()).toEqual(before);
    expect(await array.read()).toEqual(Float32Array.of(7));
  });
});

test("a compact-s step is at most 80 dispatches, and creates nothing when it runs", async () => {
  const network = buildNetwork(makeSpec("compact-s", { scale: 2, entry: "nearest" }));
  const weights = new DeviceWeights(engine, listParameters([network.outputs.image]));
  const options = { muon: bodyFilters(network), beta1: 0.9, beta2: 0.99, clip: 1, ema: 0.99 };
  const optimizer = new Optimizer(engine, weights, options);
  const [pictures, loss] = [engine.allocate(8 * 48 * 48 * 3), engine.allocate(1)];
  const step = () => {
    const x = pictures.load([8, 48, 48, 3]);
    const image = (tensors) => evaluate([network.outputs.image], new Map([[network.input, x]]), tensors)[0];
    loss.store(optimizer.backward((tensors) => l1Loss(image(tensors), x)));
    optimizer.update();
  };
  const before = engine.memory();
  const program = await engine.compile(step, { choices: always("direct/narrow") });
  expect(program.dispatches).toBeLessThanOrEqual(80);

  const makers = ["createBuffer", "createBindGroup", "createComputePipeline", "createComputePipelineAsync"];
  const spies = makers.map((name) => vi.spyOn(engine.device.gpu, name));
  program.run();
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  program.dispose();
  expect(engine.memory()).toEqual(before);
});

describe("the tuner", () => {
  const problem = productProblem([2, 5, 9], [2, 9, 6]);
  const wrongIn = (...wrong) => ({
    ...problem,
    record: (variant, a, b) => problem.record(variant, wrong.includes(variant) ? tf.abs(a) : a, b),
  });
  const asOnHardware = () => Tuner.open(engine.device, "a GPU", true);

  test("never chooses a variant that fails its check", async () => {
    const tuner = await asOnHardware();
    const [right, ...others] = tuner.candidates(problem).toReversed();
    await tuner.tune([wrongIn(...others)]);
    expect(tuner.recall(problem)).toBe(right);
    await expect(tuner.tune([wrongIn(right, ...others)])).rejects.toThrow(/No kernel computes/);
  });

  test("times the problems with the most work first, and prefers Winograd's method once its time is up", async () => {
    const tuner = await asOnHardware();
    const geometry = { kernel: 3, stride: 1, padding: 1, groups: 1 };
    const [light, heavy] = [64, 68].map((width) =>
      convolutionProblem("forward", [1, 32, 32, 64], width, geometry),
    );
    const timing = vi.spyOn(Trial.prototype, "fastestFirst").mockImplementation(async () => {
      vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
      return ["direct/narrow"];
    });
    await tuner.tune([light, heavy]);
    expect(timing).toHaveBeenCalledOnce();
    expect([heavy, light].map((each) => tuner.recall(each))).toEqual(["direct/narrow", "winograd/staged"]);
  });

  test("reports its progress once, remembers, and gives way to a run's own choices", async () => {
    const saved = new Map();
    const store = {
      load: async (key) => saved.get(key),
      save: async (key, value) => void saved.set(key, value),
    };
    async function visit(choices) {
      const adapter = await (await openDawn()).requestAdapter();
      const visitor = await WebGpuEngine.open(adapter, engine.info, store);
      const [array, onTuning] = [visitor.allocate(16), vi.fn()];
      const square = (a) => kernels().multiply({ a, b: a });
      await visitor.compile(() => array.store(square(array.load([1, 4, 4]))), { choices, onTuning });
      await visitor.dispose();
      return { choices, progress: onTuning.mock.calls.map(String) };
    }
    const first = await visit({});
    expect(first.progress).toEqual(["0,1", "1,1"]);
    expect(await visit({})).toEqual({ choices: first.choices, progress: [] });

    const [key] = Object.keys(first.choices);
    expect((await visit({ [key]: "direct/wide" })).choices).toEqual({ [key]: "direct/wide" });
    expect((await visit({ [key]: "no/such" })).choices).toEqual(first.choices);
  });
});
