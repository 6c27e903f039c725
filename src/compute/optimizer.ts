import * as tf from "@tensorflow/tfjs-core";
import { sizeOf, type Weights } from "../models/parameters";
import type { DeviceWeights, WeightTensors } from "./device-weights";
import { ALIGNMENT, type DeviceArray, type Engine } from "./engine";
import { kernels, type Matrices } from "./kernels";
import { orthogonalise } from "./muon";
import { type Term, term } from "./term";

export interface OptimizerOptions {
  /** The filters that Muon moves. Adam moves every other parameter. */
  muon: readonly string[];
  beta1: number;
  beta2: number;
  /** The bound on each element of the gradient; 0 for none. */
  clip: number;
  /** The decay of the weights' moving average; 0 for none. */
  ema: number;
}

export interface StepSettings {
  /** From 1. */
  step: number;
  adamRate: number;
  muonRate: number;
}

const ADAM_EPSILON = 1e-8;
const MUON_MOMENTUM = 0.9;
/** The floats that one kernel updates. A large network's whole array is more than some GPUs can bind. */
const SPAN = 2 ** 24;

/** Adam, Muon and the moving average, each as a few kernels over all of a network's parameters at once. */
export class Optimizer {
  private readonly gradient: DeviceArray;
  /** Muon keeps its momentum in `moment1`. */
  private readonly state: { moment1: DeviceArray; moment2: DeviceArray; ema?: DeviceArray };
  /** One flag for each `ALIGNMENT` floats of the flat layout. */
  private readonly movedByMuon: DeviceArray;
  private readonly scalars: DeviceArray;
  private readonly muonGroups: Matrices[];

  /** The moving average starts from what `weights` hold now. */
  constructor(
    engine: Engine,
    private readonly weights: DeviceWeights,
    private readonly options: OptimizerOptions,
  ) {
    const { length } = weights.array;
    this.gradient = engine.allocate(length);
    this.state = { moment1: engine.allocate(length), moment2: engine.allocate(length) };
    if (options.ema > 0) {
      this.state.ema = engine.allocate(length);
      this.state.ema.copy(weights.array);
    }
    this.scalars = engine.allocate(3 * ALIGNMENT);

    const flags = new Float32Array(length / ALIGNMENT);
    const groups = new Map<string, Matrices>();
    for (const { shape, offset } of weights.slots.filter(({ name }) => options.muon.includes(name))) {
      flags.fill(1, offset / ALIGNMENT, Math.ceil((offset + sizeOf(shape)) / ALIGNMENT));
      const [rows, columns] = [sizeOf(shape.slice(1)), shape[0]];
      const key = [rows, columns, Math.floor(offset / SPAN)].join();
      const offsets = [...(groups.get(key)?.offsets ?? []), offset];
      groups.set(key, { array: this.gradient, offsets, rows, columns });
    }
    this.muonGroups = [...groups.values()];
    this.movedByMuon = engine.allocate(flags.length);
    this.movedByMuon.write(flags);
  }

  /** Inside a program: sets the gradient to that of `loss`, or adds to it, and returns the loss. */
  backward(loss: (weights: WeightTensors) => tf.Scalar, { accumulate = false } = {}): tf.Scalar {
    const tensors = this.weights.load();
    const { value, grads } = tf
      .engine()
      .gradients(() => loss(tensors), [...tensors.values()], undefined, true);
    for (const [index, { deviceShape, offset }] of this.weights.slots.entries()) {
      const gradient: tf.Tensor | undefined = grads[index];
      if (!accumulate) this.gradient.store(gradient ?? tf.fill([...deviceShape], 0), offset);
      else if (gradient)
        this.gradient.store(tf.add(this.gradient.load(deviceShape, offset), gradient), offset);
    }
    return value;
  }

  /** Inside a program: moves the weights. It uses up the gradient. */
  update(): void {
    const spans = Array.from({ length: Math.ceil(this.gradient.length / SPAN) }, (_, span) => span * SPAN);
    if (this.muonGroups.length > 0) for (const offset of spans) this.applyMuonMomentum(offset);
    for (const group of this.muonGroups) orthogonalise(group);
    for (const offset of spans) {
      this.moveWeights(offset);
      if (this.state.ema) this.moveAverage(this.state.ema, offset);
    }
  }

  /** Call it before each run of a program that updates. */
  setStep({ step, adamRate, muonRate }: StepSettings): void {
    const { beta1, beta2 } = this.options;
    const values = new Float32Array(this.scalars.length);
    values[0] = adamRate / (1 - beta1 ** step);
    values[ALIGNMENT] = 1 / (1 - beta2 ** step);
    values[2 * ALIGNMENT] = muonRate;
    this.scalars.write(values);
  }

  /** The moving average if there is one, else the weights. */
  async readWeights(): Promise<Weights> {
    return this.weights.unflatten(await (this.state.ema ?? this.weights.array).read());
  }

  /** Named `moment1/`, `moment2/` or `ema/` + parameter, in PyTorch's layout. */
  async readState(): Promise<Weights> {
    const parts = Object.entries(this.state).map(async ([kind, array]) => [
      ...this.weights.unflatten(await array.read(), `${kind}/`),
    ]);
    return new Map((await Promise.all(parts)).flat());
  }

  writeState(state: Weights): void {
    for (const [kind, array] of Object.entries(this.state))
      array.write(this.weights.flatten(state, `${kind}/`));
  }

  dispose(): void {
    for (const array of [this.gradient, this.movedByMuon, this.scalars, ...Object.values(this.state)])
      array.dispose();
  }

  /** Leaves Nesterov's update in the gradient of Muon's filters. */
  private applyMuonMomentum(offset: number): void {
    const isMuon = this.loadMuonFlags(offset);
    const gradient = this.loadClippedGradient(offset);
    const before = this.load(this.state.moment1, offset);
    const momentum = before.mul(MUON_MOMENTUM).add(gradient);
    const nesterov = momentum.mul(MUON_MOMENTUM).add(gradient);
    const targets = new Map([
      [this.state.moment1, isMuon.choose(momentum, before)],
      [this.gradient, isMuon.choose(nesterov, gradient)],
    ]);
    kernels().assign(targets, offset);
  }

  private moveWeights(offset: number): void {
    const { beta1, beta2 } = this.options;
    const [adamRate, correction2, muonRate] = [0, 1, 2].map((index) =>
      this.scalars.load([], index * ALIGNMENT),
    );
    const isMuon = this.muonGroups.length > 0 ? this.loadMuonFlags(offset) : undefined;
    const either = (muon: Term, adam: Term) => isMuon?.choose(muon, adam) ?? adam;

    // With Muon the gradient is clipped already, and holds Muon's direction for its filters.
    const gradient = isMuon ? this.load(this.gradient, offset) : this.loadClippedGradient(offset);
    const [before1, before2] = [this.load(this.state.moment1, offset), this.load(this.state.moment2, offset)];
    const moment1 = before1.mul(beta1).add(gradient.mul(1 - beta1));
    const moment2 = before2.mul(beta2).add(gradient.mul(gradient).mul(1 - beta2));
    const adamMove = moment1.mul(adamRate).div(moment2.mul(correction2).sqrt().add(ADAM_EPSILON));
    const move = either(gradient.mul(muonRate), adamMove);
    const targets = new Map([
      [this.state.moment1, either(before1, moment1)],
      [this.state.moment2, either(before2, moment2)],
      [this.weights.array, this.load(this.weights.array, offset).sub(move)],
    ]);
    kernels().assign(targets, offset);
  }

  private moveAverage(ema: DeviceArray, offset: number): void {
    const average = this.load(ema, offset);
    const lag = this.load(this.weights.array, offset).sub(average);
    kernels().assign(new Map([[ema, average.add(lag.mul(1 - this.options.ema))]]), offset);
  }

  private loadClippedGradient(offset: number): Term {
    const gradient = this.load(this.gradient, offset);
    return this.options.clip > 0 ? gradient.clip(this.options.clip) : gradient;
  }

  private loadMuonFlags(offset: number): Term {
    return term(this.movedByMuon.load([this.rowsFrom(offset), 1], offset / ALIGNMENT));
  }

  private load(array: DeviceArray, offset: number): Term {
    return term(array.load([this.rowsFrom(offset), ALIGNMENT], offset));
  }

  private rowsFrom(offset: number): number {
    return Math.min(SPAN, this.gradient.length - offset) / ALIGNMENT;
  }
}
