// Reading sizes off the names and shapes of a checkpoint's tensors.
import type { Weights } from "./parameters";
import type { Entry } from "./spec";

/** A pattern and what replaces it. */
export type Renaming = readonly [RegExp, string];

/** Applies to each name the first renaming that matches it. */
export function rename(weights: Weights, renamings: readonly Renaming[]): Weights {
  return new Map(
    [...weights].map(([name, tensor]) => {
      const renaming = renamings.find(([pattern]) => pattern.test(name));
      return [renaming ? name.replace(...renaming) : name, tensor];
    }),
  );
}

export const without = (weights: Weights, pattern: RegExp): Weights =>
  new Map([...weights].filter(([name]) => !pattern.test(name)));

export const countKeys = (weights: Weights, pattern: RegExp): number =>
  [...weights.keys()].filter((name) => pattern.test(name)).length;

export const hasLayers = (weights: Weights, ...layers: string[]): boolean =>
  layers.every((layer) => weights.has(`${layer}.weight`));

/** The shape of a layer's filter; zeros where the layer is missing. */
export function filterOf(weights: Weights, layer: string) {
  const [outputs = 0, inputs = 0, kernel = 0] = weights.get(`${layer}.weight`)?.shape ?? [];
  return { outputs, inputs, kernel };
}

/** A first layer that reads more than 3 channels follows a desubpixel layer. */
export const entryOf = (weights: Weights, firstLayer: string): Entry =>
  filterOf(weights, firstLayer).inputs > 3 ? "nearest" : "lr";
