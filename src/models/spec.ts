import type { Weights } from "./parameters";

export const entries = ["nearest", "bicubic", "lr"] as const;

/**
 * How a picture enters a network. `nearest` and `bicubic` are CutBlur's frame: the picture is enlarged that
 * way to the output's size, and the network begins with a desubpixel layer. `lr` is the unmodified network.
 */
export type Entry = (typeof entries)[number];

export type Settings = Record<string, number>;

/** All that is needed to build a network. */
export interface ModelSpec {
  /** A name from the registry, such as `compact-s`. */
  name: string;
  /** Complete: the name's own settings, with any changes. */
  settings: Settings;
  scale: number;
  entry: Entry;
}

export interface Model {
  spec: ModelSpec;
  weights: Weights;
  /** For adaptive inference: the threshold that suits these weights. */
  gateThreshold?: number;
}
