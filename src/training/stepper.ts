import { applyPlan, type Patches } from "../augment/apply";
import { FeatureTaps } from "../augment/feature-taps";
import { drawPlan, type Plan } from "../augment/plan";
import { DeviceWeights } from "../compute/device-weights";
import { type CompileOptions, type Engine, OutOfMemoryError, type Program } from "../compute/engine";
import type { Batch } from "../datasets/dataset";
import { buildDiscriminator } from "../models/discriminator";
import type { Network } from "../models/layers";
import { listParameters, outputsOf, type Weights } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import { augmentAt } from "../recipe/augment-choice";
import { leastPatch, specOf } from "../recipe/parse";
import { Draws } from "../recipe/random";
import type { Recipe } from "../recipe/schema";
import type { Stage } from "../recipe/stages";
import { harrisHardMaps } from "../uncertainty/harris";
import { initialWeights } from "../weights/initial";
import type { RunTensors } from "./checkpoint";
import { type Controls, GradientPass, type Networks } from "./gradient-pass";
import { Learner } from "./learner";
import { peakRates, type Rates, rateShare } from "./schedule";
import { costOf } from "./step-cost";

export interface StepperOptions extends CompileOptions {
  /** The frozen network of the perceptual loss, if the recipe has one. */
  perceptual?: { network: Network<"features">; weights: Weights };
}

/** A step that has been queued. */
export interface IssuedStep {
  plan: Plan;
  patches: Patches;
  loss: Promise<number>;
}

/** ESRGAN's. The generator's own rate may be far higher, which a discriminator does not survive. */
const DISCRIMINATOR_RATE = 1e-4;
/**
 * WASM cannot try a size out, since a full heap is the end of it. Its 4 GB must hold up to 3.6 times a pass's
 * activations, and the weights.
 */
const WASM_ACTIVATION_BYTES = { usual: 750e6, most: 1e9 };

/** Makes the updates of one stage: batch → augmented batch → gradients → new weights. */
export class Stepper {
  private readonly networks: Networks;
  private readonly peak: Rates;
  private parts = 1;
  private compiled?: { shape: string; pass: GradientPass };
  private update?: Program;

  constructor(
    private readonly engine: Engine,
    private readonly recipe: Recipe,
    private readonly stage: Stage,
    tensors: RunTensors,
    private readonly options: StepperOptions = {},
  ) {
    this.peak = peakRates(recipe);
    const network = buildNetwork({ ...specOf(recipe), scale: stage.scale });
    const start = { weights: tensors.weights, state: tensors.optimizerState };
    this.networks = { generator: new Learner(engine, network, recipe.optimizer, start) };
    if (stage.pixelOnly) return;

    if (recipe.loss.adversarial > 0) {
      const network = buildDiscriminator(recipe.patch * stage.scale);
      const weights =
        tensors.discriminator ?? initialWeights(listParameters(outputsOf(network)), recipe.seed);
      const adam = { ...recipe.optimizer, kind: "adam", clip: 0, ema: 0 } as const;
      this.networks.discriminator = new Learner(engine, network, adam, {
        weights,
        state: tensors.discriminatorState,
      });
    }
    if (options.perceptual) {
      const { network, weights } = options.perceptual;
      this.networks.perceptual = {
        network,
        weights: new DeviceWeights(engine, listParameters(outputsOf(network))),
      };
      this.networks.perceptual.weights.write(weights);
    }
  }

  /** Queues the update numbered `step`. `recipe` is the run's as it now stands, with its changes by hand. */
  async step(batch: Batch, step: number, recipe: Recipe): Promise<IssuedStep> {
    const { stage, peak } = this;
    const augment = augmentAt(recipe, step);
    this.update ??= await this.compileUpdate();
    const pass = await this.passFor(augment?.controls);

    const plan = drawPlan(augment, batch, recipe.seed, step);
    const patches = applyPlan(
      stage.guide === "harris" ? { ...batch, guide: harrisHardMaps(batch) } : batch,
      plan,
    );
    const losses = Array.from({ length: this.parts }, (_, part) =>
      pass.run(patches, part, augment?.controls, new Draws(recipe.seed, "features", step, part)),
    );

    const share = rateShare(recipe, stage, step);
    const made = step - stage.start + 1;
    const { generator, discriminator } = this.networks;
    generator.optimizer.setStep({
      step: made,
      adamRate: share * peak.adamRate,
      muonRate: share * peak.muonRate,
    });
    discriminator?.optimizer.setStep({ step: made, adamRate: share * DISCRIMINATOR_RATE, muonRate: 0 });
    this.update.run();
    return {
      plan,
      patches,
      loss: Promise.all(losses).then((parts) => parts.reduce((sum, loss) => sum + loss)),
    };
  }

  get holdsPass(): boolean {
    return this.compiled !== undefined;
  }

  /** Frees the gradient pass, which the next step compiles again. */
  dropPass(): void {
    this.compiled?.pass.dispose();
    this.compiled = undefined;
  }

  /** The weights to score and to hand out: their running average, if the recipe keeps one. */
  readModelWeights(): Promise<Weights> {
    return this.networks.generator.optimizer.readWeights();
  }

  async readTensors(): Promise<RunTensors> {
    const { generator, discriminator } = this.networks;
    return {
      weights: await generator.weights.read(),
      optimizerState: await generator.optimizer.readState(),
      averageWeights: this.recipe.optimizer.ema > 0 ? await this.readModelWeights() : undefined,
      discriminator: await discriminator?.weights.read(),
      discriminatorState: await discriminator?.optimizer.readState(),
    };
  }

  dispose(): void {
    const { generator, discriminator, perceptual } = this.networks;
    for (const owned of [this.compiled?.pass, this.update, generator, discriminator, perceptual?.weights]) {
      owned?.dispose();
    }
  }

  private compileUpdate(): Promise<Program> {
    const { generator, discriminator } = this.networks;
    return this.engine.compile(() => {
      generator.optimizer.update();
      discriminator?.optimizer.update();
    }, this.options);
  }

  private async passFor(controls: Controls): Promise<GradientPass> {
    const shape = FeatureTaps.shapeOf(controls);
    if (this.compiled?.shape === shape) return this.compiled.pass;
    this.dropPass();

    const pass = await this.fittingPass(controls);
    if (pass) {
      this.compiled = { shape, pass };
      return pass;
    }
    const { patch, model } = this.recipe;
    const fitting = await this.fittingPatch(controls);
    throw new OutOfMemoryError(
      `Even one patch of ${patch}×${patch} does not fit this device with ${model}. ` +
        (fitting ? `A patch of ${fitting} does.` : "Choose a smaller network."),
    );
  }

  /** Splits the batch into ever more equal parts until one fits the device. */
  private async fittingPass(controls: Controls): Promise<GradientPass | undefined> {
    const { engine, networks, recipe, stage } = this;
    if (engine.info.backend === "wasm") {
      const bytes = costOf(recipe, stage).activationBytes;
      if (bytes / recipe.batch > WASM_ACTIVATION_BYTES.most) return undefined;
      this.parts = Math.min(recipe.batch, Math.ceil(bytes / WASM_ACTIVATION_BYTES.usual));
    }
    for (; this.parts <= recipe.batch; this.parts++) {
      if (recipe.batch % this.parts !== 0) continue;
      let pass: GradientPass | undefined;
      try {
        pass = new GradientPass(engine, networks, recipe, stage, this.parts, controls);
        await pass.compile(this.options);
        return pass;
      } catch (error) {
        pass?.dispose();
        if (!(error instanceof OutOfMemoryError)) throw error;
      }
    }
    return undefined;
  }

  /** Halves the patch until one fits the device. */
  private async fittingPatch(controls: Controls): Promise<number | undefined> {
    const { engine, recipe, stage, options } = this;
    const weights = await this.readModelWeights();
    for (let patch = recipe.patch >> 1; patch >= leastPatch(recipe); patch >>= 1) {
      const smaller = new Stepper(engine, { ...recipe, patch, batch: 1 }, stage, { weights }, options);
      const pass = await smaller.fittingPass(controls).finally(() => smaller.dispose());
      pass?.dispose();
      if (pass) return patch;
    }
    return undefined;
  }
}
