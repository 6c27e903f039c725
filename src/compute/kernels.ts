// The few operations that each backend implements itself. Everything else in this folder is written over them.
import { getBackend, type Tensor, type Tensor3D, type Tensor4D } from "@tensorflow/tfjs-core";
import type { Backend, DeviceArray } from "./engine";
import type { Term } from "./term";

export interface Geometry {
  kernel: number;
  stride: number;
  padding: number;
  groups: number;
}

/** What follows a convolution's sum: gain · activation(sum + bias) + residual. */
export interface Finish {
  bias?: Tensor;
  /** The activation's slope below zero: one number, or one per channel. */
  slope?: number | Tensor;
  gain?: number;
  residual?: Tensor4D;
}

/** Element (i, j, …) of the result is element offset + i·strides[0] + j·strides[1] + … of the source. */
export interface StridedView {
  sides: readonly number[];
  strides: readonly number[];
  offset?: number;
}

/** Terms to add up over rows. `shape` is [], [channels], [n, 1, 1, channels] or [n, 1, 1]. */
export interface Sums {
  terms: readonly Term[];
  shape: readonly number[];
}

/** alpha · a·b + beta · addend, for each matrix of a batch. */
export interface Product {
  a: Tensor3D;
  b: Tensor3D;
  transposeA?: boolean;
  alpha?: number;
  plus?: { beta: number; addend: Tensor3D };
}

/** Equal matrices that lie in a device array, at rising offsets. */
export interface Matrices {
  array: DeviceArray;
  offsets: readonly number[];
  rows: number;
  columns: number;
}

/** Pictures are [n, h, w, channels], and filters [kernel, kernel, in/groups, out]. None has a gradient. */
export interface Kernels {
  /** With `keepSum`, the second result is the activation's input. */
  convolve(x: Tensor4D, filter: Tensor4D, geometry: Geometry, finish: Finish, keepSum: boolean): Tensor4D[];
  /** At stride 1. */
  inputGradient(dy: Tensor4D, filter: Tensor4D, geometry: Geometry): Tensor4D;
  filterGradient(x: Tensor4D, dy: Tensor4D, geometry: Geometry): Tensor4D;
  /** The terms' values, then the sums. */
  map(terms: readonly Term[], sums?: Sums): Tensor[];
  /** Overwrites the arrays from `offset` on, all at once. The terms may read those same parts. */
  assign(targets: ReadonlyMap<DeviceArray, Term>, offset: number): void;
  gather(x: Tensor, view: StridedView): Tensor;
  /** Along the channels. */
  concat(parts: readonly Tensor4D[]): Tensor4D;
  /** Zeroes the elements whose hash of (seed, salt, index) falls under `rate`, and scales up the rest. */
  dropout(x: Tensor, seed: Tensor, salt: number, rate: number): Tensor;
  multiply(product: Product): Tensor3D;
  loadMatrices(matrices: Matrices): Tensor3D;
  storeMatrices(matrices: Matrices, batch: Tensor3D): void;
}

const implementations = new Map<string, Kernels>();

export function provideKernels(backend: Backend, implementation: Kernels): void {
  implementations.set(backend, implementation);
}

/** The kernels of the program that is being traced or run. */
export function kernels(): Kernels {
  const implementation = implementations.get(getBackend());
  if (!implementation) throw new Error("Networks and losses run only inside a program. Use engine.compile.");
  return implementation;
}

export const outputSide = (side: number, { kernel, stride, padding }: Geometry): number =>
  Math.floor((side + 2 * padding - kernel) / stride) + 1;

/** Chris Wellons's lowbias32 integer hash is three shifts with these two multiplications between them. */
export const HASH_MULTIPLIERS = [0x7feb352d, 0x846ca68b] as const;
