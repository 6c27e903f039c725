import type { BatchPreview } from "../augment/preview";
import type { Engine } from "../compute/engine";
import type { OpenDataset } from "../datasets/selection";
import type { AddOnSource } from "../metrics/add-ons";
import type { Checkpoint, RunSummary } from "./checkpoint";
import type { LivePreview } from "./live-preview";

export interface RunData {
  train: OpenDataset;
  /** Another dataset to validate on, or `none`. Unset, the training set's own split is used. */
  validation?: OpenDataset | "none";
}

/** Keeps EU-DC's map of each training picture, as a PNG, by the picture's place in the run's list. */
export interface MapStore {
  read(index: number): Promise<Uint8Array | undefined>;
  write(index: number, bytes: Uint8Array): Promise<void>;
}

export type RunEvent =
  /** Work other than training: tuning kernels, making maps, scoring. */
  | { kind: "busy"; activity: string; done: number; total: number }
  /** A few times a second while training. */
  | {
      kind: "progress";
      stage: string;
      step: number;
      steps: number;
      stepsPerSecond: number;
      secondsLeft: number;
    }
  /** About once a second, and after each validation or change. */
  | { kind: "summary"; summary: RunSummary }
  /** Only with `previews`: the batch being trained on, about once a second. */
  | { kind: "batch"; step: number; preview: BatchPreview }
  /** Only with `previews`: a validation crop, after each validation. */
  | { kind: "preview"; step: number; preview: LivePreview }
  /** After the store has committed it. */
  | { kind: "saved"; step: number };

/** What a host hands to a run. */
export interface RunContext {
  engine: Engine;
  data: RunData;
  addOns: AddOnSource;
  maps: MapStore;
  /** Resolves once the checkpoint is safe. Called on a timer, at each stage's end and on every stop. */
  save(checkpoint: Checkpoint): Promise<void>;
  onEvent?(event: RunEvent): void;
  previews?: boolean;
}

export interface RunOptions {
  /** Pauses: `train` saves and resolves. */
  signal?: AbortSignal;
  /** Pauses at this step, and scores the run as far as it got. */
  stopAt?: number;
  /** Never skip a validation to save time, so that runs have their points at the same steps. */
  everyValidation?: boolean;
}

/** The run has gone wrong by itself. Its last checkpoint is from before that. */
export class DivergenceError extends Error {
  override name = "DivergenceError";
}
