import * as tf from "@tensorflow/tfjs-core";
import type { DeviceArray, Engine } from "../compute/engine";
import { sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import type { Augment } from "../recipe/augment-schema";
import type { Draws } from "../recipe/random";
import { mix, type Patches } from "./apply";
import { drawManifoldPlan, drawShakeFactors, mixingMatrices } from "./feature-plan";
import { wholePatch } from "./plan";

type Tap = (live: Map<Node, tf.Tensor4D>) => void;

/** Every site costs a pass over all live features, whether or not it is the drawn one. */
const MAX_MIXING_SITES = 8;

/** Applies Manifold Mixup and ShakeDrop through `evaluate`'s taps, with each step's draws in device arrays. */
export class FeatureTaps {
  private readonly sites: Node[];
  private readonly branches: Node[];
  private readonly matrices: DeviceArray;
  private readonly factors: DeviceArray;

  /** The program's shape depends on which controls are on, and on nothing else of them. */
  static shapeOf = (controls: Augment["controls"] | undefined): string =>
    [controls?.manifoldMixup.enabled ?? false, controls?.shakeDrop.enabled ?? false].join();

  constructor(
    engine: Engine,
    image: Node,
    controls: Augment["controls"] | undefined,
    private readonly count: number,
  ) {
    const nodes = sortNodes([image]);
    const blocks = nodes.filter((node) => node.op === "add" && node.closesBlock);
    const activations = nodes.filter(({ op }) => op === "prelu" || op === "leakyRelu");
    const depths = blocks.length > 0 ? blocks : activations;
    const stride = Math.ceil(depths.length / MAX_MIXING_SITES);
    this.sites = controls?.manifoldMixup.enabled ? depths.filter((_, index) => index % stride === 0) : [];
    this.branches = controls?.shakeDrop.enabled ? blocks.map(({ inputs }) => inputs[1]) : [];
    this.matrices = engine.allocate(Math.max(1, this.sites.length * count ** 2));
    this.factors = engine.allocate(Math.max(1, this.branches.length * 2 * count));
  }

  /** Sends one batch's draws to the device, and returns its patches with the targets mixed to match. */
  prepare(patches: Patches, controls: Augment["controls"] | undefined, draws: Draws): Patches {
    const { count, sites, branches } = this;
    if (controls?.shakeDrop.enabled) {
      this.factors.write(drawShakeFactors(draws, controls.shakeDrop.rate, branches.length, count));
    }
    if (!controls?.manifoldMixup.enabled) return patches;

    const plan = drawManifoldPlan(draws, controls.manifoldMixup.alpha, sites.length + 1, count);
    this.matrices.write(mixingMatrices(plan, sites.length));
    const { input, target, guide, size } = patches;
    const mixed = (values: Float32Array) => mix(values, size, wholePatch(size), plan);
    return {
      ...patches,
      input: plan.depth === 0 ? mixed(input) : input,
      target: mixed(target),
      guide: guide && mixed(guide),
    };
  }

  /** Inside a program. */
  taps(): Map<Node, Tap> {
    const taps = new Map(this.sites.map((site, index) => [site, this.mixAt(index)]));
    for (const [index, branch] of this.branches.entries()) {
      // In nested blocks a branch can be a mixing site too.
      const mixFirst = taps.get(branch);
      taps.set(branch, (live) => {
        mixFirst?.(live);
        live.set(branch, this.shake(live.get(branch) as tf.Tensor4D, index));
      });
    }
    return taps;
  }

  dispose(): void {
    this.matrices.dispose();
    this.factors.dispose();
  }

  /** Mixes all that later layers read, long skips included; else the output could not match the target. */
  private mixAt(site: number): Tap {
    const { count } = this;
    return (live) => {
      const matrix = this.matrices.load([count, count], site * count ** 2);
      for (const [node, features] of live) {
        live.set(node, tf.reshape(tf.matMul(matrix, tf.reshape(features, [count, -1])), features.shape));
      }
    };
  }

  private shake(branch: tf.Tensor4D, block: number): tf.Tensor4D {
    const { count } = this;
    const [forward, backward] = [0, 1].map((way) =>
      this.factors.load([count, 1, 1, 1], (2 * block + way) * count),
    );
    const shaken = tf.customGrad((x, save) => {
      (save as tf.GradSaveFunc)([backward]);
      return {
        value: tf.mul(x as tf.Tensor, forward),
        gradFunc: (gradient: tf.Tensor, [factor]: tf.Tensor[]) => tf.mul(gradient, factor),
      };
    });
    return shaken(branch) as tf.Tensor4D;
  }
}
