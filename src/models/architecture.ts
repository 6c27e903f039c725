import type { Frame } from "./frame";
import type { Network } from "./layers";
import type { Weights } from "./parameters";
import type { Entry } from "./spec";

export interface Setting {
  label: string;
  min: number;
  max: number;
  whole: boolean;
  /** Whether a weights file from elsewhere shows the value. If not, import has to assume it. */
  revealed: boolean;
}

/** What an architecture reads off another tool's weights. */
export interface Recognised<Key extends string = string> {
  /** Those that the tensors reveal. */
  settings: Partial<Record<Key, number>>;
  /** Every scale that the file could serve, the likeliest first. Most files serve one. */
  scales: readonly number[];
  entry: Entry;
  /** The tensors for one of those scales, under our names. */
  weightsAt(scale: number): Weights;
}

/** One family of networks. To add one, write such a value in `architectures/` and list it in the registry. */
export interface Architecture<Key extends string = string> {
  title: string;
  settings: Record<Key, Setting>;
  /** The names that users choose from. */
  sizes: Record<string, { title: string; description: string; settings: Record<Key, number> }>;
  build(frame: Frame, settings: Record<Key, number>): Network["outputs"];
  /** Undefined for another family's weights. Import then checks every tensor against the network. */
  recognise?(weights: Weights): Recognised<Key> | undefined;
  /** LR-input weights as spandrel, chaiNNer's loader, expects them. Undefined if it cannot run them. */
  toSpandrel?(weights: Weights, settings: Record<Key, number>, scale: number): Weights | undefined;
}

/** Infers the keys of the settings, so that every size and `build` are checked against them. */
export const defineArchitecture = <Key extends string>(architecture: Architecture<Key>): Architecture =>
  architecture;

export const count = (label: string, min: number, max: number): Setting => ({
  label,
  min,
  max,
  whole: true,
  revealed: true,
});

/** 1 for yes, 0 for no. */
export const flag = (label: string): Setting => count(label, 0, 1);

export const channels = count("Channels", 4, 512);
export const growth = count("Channels that each dense layer adds", 4, 128);
