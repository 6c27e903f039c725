import { DeviceWeights } from "../compute/device-weights";
import type { Engine } from "../compute/engine";
import { Optimizer } from "../compute/optimizer";
import { bodyFilters } from "../models/analysis";
import type { Network } from "../models/layers";
import { listParameters, outputsOf, type Weights } from "../models/parameters";
import type { Recipe } from "../recipe/schema";

/** A network whose weights and optimiser state are on the device. */
export class Learner<Output extends string> {
  readonly weights: DeviceWeights;
  readonly optimizer: Optimizer;

  constructor(
    engine: Engine,
    readonly network: Network<Output>,
    { kind, beta1, beta2, clip, ema }: Recipe["optimizer"],
    start: { weights: Weights; state?: Weights },
  ) {
    this.weights = new DeviceWeights(engine, listParameters(outputsOf(network)));
    this.weights.write(start.weights);
    const muon = kind === "muon" ? bodyFilters(network) : [];
    this.optimizer = new Optimizer(engine, this.weights, { muon, beta1, beta2, clip, ema });
    if (start.state) this.optimizer.writeState(start.state);
  }

  dispose(): void {
    this.optimizer.dispose();
    this.weights.dispose();
  }
}
