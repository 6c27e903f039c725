import * as tf from "@tensorflow/tfjs-core";
import { l1Loss } from "../compute/losses";
import type { Recipe } from "../recipe/schema";

/** All [n, h, w, 3] in 0..1, but for `gate`, which is one logit per LR pixel. */
export interface Prediction {
  image: tf.Tensor4D;
  branches?: { easy: tf.Tensor4D; hard: tf.Tensor4D; gate: tf.Tensor4D };
}

export interface Truth {
  target: tf.Tensor4D;
  /** [n, h, w, 1]: 0 for pixels that Cutout took out of the loss. */
  mask: tf.Tensor4D;
  /** [n, h, w, 1]: from 0 to 1, and over a half where the picture is hard. */
  guide?: tf.Tensor4D;
}

/** Networks that judge a picture. One that is absent has no term in the loss. */
export interface Judges {
  features?(picture: tf.Tensor4D): tf.Tensor4D;
  discriminate?(picture: tf.Tensor4D): tf.Tensor;
}

/** Adam ignores the scale of the gate's own gradients, so a small weight only keeps it from bending the trunk. */
const GATE_WEIGHT = 1e-3;

/** The generator's loss: EU-DC's equation 8, of which plain L1 and ESRGAN's loss are special cases. */
export function generatorLoss(
  weights: Recipe["loss"],
  { image, branches }: Prediction,
  { target, mask, guide }: Truth,
  { features, discriminate }: Judges,
): tf.Scalar {
  const terms: [weight: number, loss: tf.Tensor][] = [[weights.pixel, l1Loss(image, target, mask)]];
  if (branches && guide) {
    terms.push(
      [weights.easy, l1Loss(branches.easy, target, tf.mul(mask, tf.sub(1, guide)))],
      [weights.hard, l1Loss(branches.hard, target, tf.mul(mask, guide))],
      [GATE_WEIGHT, gateLoss(branches.gate, guide)],
    );
  }
  if (features || discriminate) {
    const [fake, real] = [image, target].map((picture) => tf.mul<tf.Tensor4D>(picture, mask));
    if (features) terms.push([weights.perceptual, l1Loss(features(fake), features(real))]);
    if (discriminate)
      terms.push([weights.adversarial, relativisticLoss(discriminate(fake), discriminate(real))]);
  }
  const weighted = terms.map(([weight, loss]) => (weight === 1 ? loss : tf.mul(loss, weight)));
  return weighted.reduce((sum, term) => tf.add(sum, term)) as tf.Scalar;
}

/** ESRGAN's relativistic average loss. It is low when `winner`'s logits lie above `loser`'s. */
export function relativisticLoss(winner: tf.Tensor, loser: tf.Tensor): tf.Scalar {
  const winnerBehind = tf.softplus(tf.sub(tf.mean(loser), winner));
  const loserAhead = tf.softplus(tf.sub(loser, tf.mean(winner)));
  return tf.mul(tf.mean(tf.add(winnerBehind, loserAhead)), 0.5);
}

/** Cross-entropy against the share of hard pixels under each of the gate's logits. */
function gateLoss(logits: tf.Tensor4D, guide: tf.Tensor4D): tf.Scalar {
  const cell = guide.shape[1] / logits.shape[1];
  const hardShare = tf.avgPool(tf.step(tf.sub<tf.Tensor4D>(guide, 0.5)), cell, cell, "valid");
  return tf.mean(tf.sub(tf.softplus(logits), tf.mul(logits, hardShare)));
}
