// What a run will cost, before it starts.
import type { CompileOptions, Engine } from "../compute/engine";
import { flopsOf } from "../models/analysis";
import { sortNodes } from "../models/graph";
import { buildNetwork, parameterCountOf } from "../models/registry";
import { parseRecipe, specOf } from "../recipe/parse";
import type { Recipe } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import { startingWeights } from "./start";
import { costOf } from "./step-cost";
import { Stepper } from "./stepper";

export interface Estimate {
  parameters: number;
  /** For the whole batch at once. A batch that does not fit is split. */
  bytes: number;
  /** For the steps, and for EU-DC's maps given the `pixels`. It is scaled from a small network's pace, so expect it within a factor of two. */
  seconds: number;
}

export interface EstimateOptions extends CompileOptions {
  signal?: AbortSignal;
  /** Of all the training pictures. */
  pixels?: number;
  /** The device has other work, so a pace that is measured now serves only until it is idle. */
  busy?: boolean;
}

export async function estimateRun(
  engine: Engine,
  recipe: Recipe,
  options: EstimateOptions = {},
): Promise<Estimate> {
  const { secondsPerFlop, secondsPerStep } = await paceOf(engine, options);
  const costs = stagesOf(recipe).map((stage) => ({
    steps: stage.end - stage.start,
    ...costOf(recipe, stage),
  }));
  const seconds = costs.reduce(
    (sum, { steps, flops }) => sum + steps * (secondsPerStep + flops * secondsPerFlop),
    mappingFlops(recipe, options.pixels) * secondsPerFlop,
  );
  return {
    parameters: parameterCountOf(specOf(recipe)),
    bytes: Math.max(...costs.map(({ activationBytes, weightBytes }) => activationBytes + weightBytes)),
    seconds: recipe.hours === undefined ? seconds : 3600 * recipe.hours,
  };
}

/** EU-DC's stage 2 runs the trunk once over every picture, and the heads once for each pass. */
function mappingFlops(recipe: Recipe, pixels = 0): number {
  if (!stagesOf(recipe).some(({ guide }) => guide === "uncertainty")) return 0;
  const { image } = buildNetwork({ ...specOf(recipe), entry: "lr" }).outputs;
  const dropouts = sortNodes([image]).filter(({ op }) => op === "dropout");
  const [all, trunk] = [[image], dropouts].map((outputs) => flopsOf(outputs, { width: 1, height: 1 }));
  return (pixels / recipe.scale ** 2) * (trunk + recipe.eudc.passes * (all - trunk));
}

interface EnginePace {
  secondsPerFlop: number;
  secondsPerStep: number;
  busy?: boolean;
}

const paces = new WeakMap<Engine, EnginePace>();

/** Times the default network at two sizes, once for each engine. Their kernels serve the first run too. */
async function paceOf(engine: Engine, options: EstimateOptions): Promise<EnginePace> {
  const known = paces.get(engine);
  if (known && (options.busy || !known.busy)) return known;
  const [small, large] = [parseRecipe({ batch: 2 }), parseRecipe({ batch: engine.info.hardware ? 128 : 16 })];
  const flopsAt = (recipe: Recipe) => costOf(recipe, stagesOf(recipe)[0]).flops;
  const [fast, slow] = [await timeStep(engine, small, options), await timeStep(engine, large, options)];
  const secondsPerFlop = Math.max(slow - fast, slow / 10) / (flopsAt(large) - flopsAt(small));
  const pace = { secondsPerFlop, secondsPerStep: Math.max(0, fast - flopsAt(small) * secondsPerFlop) };
  paces.set(engine, { ...pace, busy: options.busy });
  return pace;
}

async function timeStep(engine: Engine, recipe: Recipe, options: EstimateOptions): Promise<number> {
  const weights = startingWeights(specOf(recipe), recipe.seed);
  const stepper = new Stepper(engine, recipe, stagesOf(recipe)[0], { weights }, options);
  const size = recipe.patch * recipe.scale;
  const grey = new Float32Array(recipe.batch * size ** 2 * 3).fill(0.5);
  const batch = { count: recipe.batch, size, input: grey, target: grey };
  try {
    const seconds: number[] = [];
    for (let step = 0; step < 3; step++) {
      options.signal?.throwIfAborted();
      const began = performance.now();
      await (await stepper.step(batch, step, recipe)).loss;
      seconds.push((performance.now() - began) / 1000);
    }
    return Math.min(...seconds);
  } finally {
    stepper.dispose();
  }
}
