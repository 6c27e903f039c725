import * as tf from "@tensorflow/tfjs-core";
import type { Patches } from "../augment/apply";
import { FeatureTaps } from "../augment/feature-taps";
import type { DeviceWeights } from "../compute/device-weights";
import type { CompileOptions, DeviceArray, Engine, Program } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import type { Network } from "../models/layers";
import type { Augment } from "../recipe/augment-schema";
import type { Draws } from "../recipe/random";
import type { Recipe } from "../recipe/schema";
import type { Stage } from "../recipe/stages";
import type { Learner } from "./learner";
import { generatorLoss, type Judges, relativisticLoss } from "./objective";

/** The networks of one stage. */
export interface Networks {
  generator: Learner<"image">;
  discriminator?: Learner<"logit">;
  perceptual?: { network: Network<"features">; weights: DeviceWeights };
}

export type Controls = Augment["controls"] | undefined;
type WeightTensors = ReturnType<DeviceWeights["load"]>;

/** The programs that turn one part of a batch into gradients, and the arrays that feed them. */
export class GradientPass {
  private readonly count: number;
  private readonly size: number;
  /** An unmodified network takes one pixel of each cell of the enlarged input. */
  private readonly inputStride: number;
  private readonly arrays: Record<
    "input" | "target" | "mask" | "guide" | "image" | "seed" | "loss",
    DeviceArray
  >;
  private readonly featureTaps: FeatureTaps;
  private readonly ones: Float32Array;
  private masked = false;
  private readonly programs: Record<"first" | "further", Program[]> = { first: [], further: [] };

  constructor(
    private readonly engine: Engine,
    private readonly networks: Networks,
    private readonly recipe: Recipe,
    private readonly stage: Stage,
    private readonly parts: number,
    controls: Controls,
  ) {
    this.count = recipe.batch / parts;
    this.size = recipe.patch * stage.scale;
    this.inputStride = recipe.entry === "lr" ? stage.scale : 1;
    const pixels = this.count * this.size ** 2;
    this.arrays = {
      input: engine.allocate((3 * pixels) / this.inputStride ** 2),
      target: engine.allocate(3 * pixels),
      mask: engine.allocate(pixels),
      guide: engine.allocate(stage.guide ? pixels : 1),
      image: engine.allocate(networks.discriminator ? 3 * pixels : 1),
      seed: engine.allocate(1),
      loss: engine.allocate(1),
    };
    this.ones = new Float32Array(pixels).fill(1);
    this.arrays.mask.write(this.ones);
    this.featureTaps = new FeatureTaps(
      engine,
      networks.generator.network.outputs.image,
      controls,
      this.count,
    );
  }

  async compile(options: CompileOptions): Promise<void> {
    const { discriminator } = this.networks;
    for (const accumulate of this.parts > 1 ? [false, true] : [false]) {
      const programs = this.programs[accumulate ? "further" : "first"];
      programs.push(await this.engine.compile(() => this.generatorBackward(accumulate), options));
      if (!discriminator) continue;
      programs.push(
        await this.engine.compile(() => this.discriminatorBackward(discriminator, accumulate), options),
      );
    }
  }

  /** Queues one part's gradients, and resolves later with its share of the batch's loss. */
  async run(batch: Patches, part: number, controls: Controls, draws: Draws): Promise<number> {
    const { arrays, size, inputStride } = this;
    const patches = this.featureTaps.prepare(partOf(batch, part, this.parts), controls, draws);
    arrays.input.write(inputStride === 1 ? patches.input : subsample(patches.input, size, inputStride));
    arrays.target.write(patches.target);
    if (patches.lossMask || this.masked) arrays.mask.write(patches.lossMask ?? this.ones);
    this.masked = patches.lossMask !== undefined;
    if (patches.guide) arrays.guide.write(patches.guide);
    if (this.stage.dropout) arrays.seed.write(Float32Array.of(draws.integer(2 ** 24)));
    for (const program of this.programs[part === 0 ? "first" : "further"]) program.run();
    return (await arrays.loss.read())[0];
  }

  dispose(): void {
    const { arrays, programs, featureTaps } = this;
    for (const owned of [...programs.first, ...programs.further, ...Object.values(arrays), featureTaps]) {
      owned.dispose();
    }
  }

  private generatorBackward(accumulate: boolean): void {
    const { arrays, stage } = this;
    const { generator, discriminator, perceptual } = this.networks;
    const { image, easy, hard, gate } = generator.network.outputs;
    const outputs = easy && hard && gate ? [image, easy, hard, gate] : [image];
    const side = this.size / this.inputStride;
    const feeds = new Map([
      [generator.network.input, arrays.input.load<tf.Tensor4D>([this.count, side, side, 3])],
    ]);
    const truth = {
      target: this.load("target", 3),
      mask: this.load("mask", 1),
      guide: stage.guide && this.load("guide", 1),
    };
    const judges: Judges = {
      features: perceptual && asFunction(perceptual.network, "features", perceptual.weights.load()),
      discriminate: discriminator && asFunction(discriminator.network, "logit", discriminator.weights.load()),
    };
    const options = {
      dropoutSeed: stage.dropout ? arrays.seed.load([1]) : undefined,
      taps: this.featureTaps.taps(),
    };

    const lossOf = (weights: WeightTensors) => {
      const [image, easy, hard, gate] = evaluate(outputs, feeds, weights, options);
      if (discriminator) arrays.image.store(image);
      const lossWeights = stage.pixelOnly ? { ...this.recipe.loss, pixel: 1 } : this.recipe.loss;
      return this.share(
        generatorLoss(lossWeights, { image, branches: gate && { easy, hard, gate } }, truth, judges),
      );
    };
    arrays.loss.store(generator.optimizer.backward(lossOf, { accumulate }));
  }

  /** It sees the generator's picture as a constant. */
  private discriminatorBackward({ network, optimizer }: Learner<"logit">, accumulate: boolean): void {
    const mask = this.load("mask", 1);
    const [real, fake] = [this.load("target", 3), this.load("image", 3)].map((x) =>
      tf.mul<tf.Tensor4D>(x, mask),
    );
    const lossOf = (weights: WeightTensors) => {
      const discriminate = asFunction(network, "logit", weights);
      return this.share(relativisticLoss(discriminate(real), discriminate(fake)));
    };
    optimizer.backward(lossOf, { accumulate });
  }

  private load(name: keyof GradientPass["arrays"], channels: number): tf.Tensor4D {
    return this.arrays[name].load([this.count, this.size, this.size, channels]);
  }

  private share(loss: tf.Scalar): tf.Scalar {
    return this.parts === 1 ? loss : tf.div(loss, this.parts);
  }
}

function asFunction<Output extends string>(network: Network<Output>, output: Output, weights: WeightTensors) {
  return (x: tf.Tensor4D) => evaluate([network.outputs[output]], new Map([[network.input, x]]), weights)[0];
}

function partOf(
  { count, size, input, target, guide, lossMask }: Patches,
  part: number,
  parts: number,
): Patches {
  const cut = (values: Float32Array) =>
    values.subarray((part * values.length) / parts, ((part + 1) * values.length) / parts);
  return {
    count: count / parts,
    size,
    input: cut(input),
    target: cut(target),
    guide: guide && cut(guide),
    lossMask: lossMask && cut(lossMask),
  };
}

/** [n, size, size, 3] → [n, size/stride, size/stride, 3]. */
function subsample(values: Float32Array, size: number, stride: number): Float32Array {
  const kept = new Float32Array(values.length / stride ** 2);
  let next = 0;
  for (let row = 0; row < values.length; row += 3 * size * stride) {
    for (let pixel = row; pixel < row + 3 * size; pixel += 3 * stride) {
      kept[next++] = values[pixel];
      kept[next++] = values[pixel + 1];
      kept[next++] = values[pixel + 2];
    }
  }
  return kept;
}
