// The frozen networks whose features the perceptual loss compares.

import type { Network } from "../models/layers";
import type { Weights } from "../models/parameters";
import { type AddOnId, type AddOnSource, loadAddOnWeights } from "./add-ons";
import { backbones } from "./backbones";

const choices = {
  // conv5_4 before its ReLU, as in ESRGAN.
  vgg19: { id: "vgg19", layer: 34 },
  // The last Fire module, which is as deep: a sixteenth of the picture's side.
  squeeze: { id: "squeezenet", layer: 12 },
} as const;

export type PerceptualBackbone = keyof typeof choices;

export const perceptualAddOn = (backbone: PerceptualBackbone): AddOnId => choices[backbone].id;

/** The network takes [n, h, w, 3] RGB in 0..1 and normalises it itself. */
export async function loadPerceptualNetwork(
  backbone: PerceptualBackbone,
  source: AddOnSource,
): Promise<{ network: Network<"features">; weights: Weights }> {
  const { id, layer } = choices[backbone];
  const { input, layers } = backbones[id];
  return {
    network: { input, outputs: { features: layers[layer] } },
    weights: await loadAddOnWeights(id, source),
  };
}
