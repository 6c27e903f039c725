import { activationsOf, flopsOf } from "../models/analysis";
import { buildDiscriminator } from "../models/discriminator";
import type { Node } from "../models/layers";
import { countParameters, outputsOf } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import { specOf } from "../recipe/parse";
import type { Recipe } from "../recipe/schema";
import type { Stage } from "../recipe/stages";

/** A forward pass, and the gradients of the inputs and of the filters. */
const PASSES = 3;
/** Weights, gradients and two moments. */
const COPIES_OF_WEIGHTS = 4;
/** Multiply-adds times two, for each pixel, up to the features that the perceptual loss compares. */
const BACKBONE_FLOPS_PER_PIXEL = { vgg19: 778_000, squeeze: 11_000 };

/** Of one step, with its whole batch at once. */
interface StepCost {
  flops: number;
  activationBytes: number;
  weightBytes: number;
}

export function costOf(recipe: Recipe, { scale, pixelOnly }: Stage): StepCost {
  const { batch, patch, loss } = recipe;
  const side = patch * scale;
  const cost = { flops: 0, activationBytes: 0, weightBytes: 0 };
  const count = (outputs: Node[], inputSide: number, passes: number) => {
    const size = { width: inputSide, height: inputSide };
    cost.flops += passes * batch * flopsOf(outputs, size);
    cost.activationBytes += 4 * batch * activationsOf(outputs, size).total;
    cost.weightBytes += 4 * COPIES_OF_WEIGHTS * countParameters(outputs);
  };
  count(outputsOf(buildNetwork({ ...specOf(recipe), scale })), recipe.entry === "lr" ? patch : side, PASSES);
  if (pixelOnly) return cost;
  // It judges both pictures twice: once for the generator, once for itself.
  if (loss.adversarial > 0) count(outputsOf(buildDiscriminator(side)), side, 3 * PASSES);
  if (loss.perceptual > 0) cost.flops += PASSES * batch * side ** 2 * BACKBONE_FLOPS_PER_PIXEL[loss.backbone];
  return cost;
}
