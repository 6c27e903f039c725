import type { Backend } from "../../src/compute/engine";
import { buildDiscriminator } from "../../src/models/discriminator";
import type { Network } from "../../src/models/layers";
import { listParameters, outputsOf, sizeOf } from "../../src/models/parameters";
import { buildNetwork, makeSpec } from "../../src/models/registry";
import { Draws } from "../../src/recipe/random";
import { initialWeights } from "../../src/weights/initial";
import type { NetworkCase } from "./cases";

export const ADAM = { rate: 1e-4, beta1: 0.9, beta2: 0.99, epsilon: 1e-8 };
export const ADVERSARIAL_WEIGHT = 0.005;

/** One library, ready to do one job again and again. */
export interface Runner {
  /** Uploads the input, does the work and reads back the loss, or the picture as [n, h, w, 3]. */
  run(): Promise<ArrayLike<number>>;
  /** Whatever else is worth printing. */
  facts?(): { bytes?: number; dispatches?: number; issueMilliseconds?: number };
}

export type Job = ReturnType<typeof jobOf>;

/** The same network, weights and pictures for every library. */
export function jobOf({ work, model, scale, batch, side }: NetworkCase, backend: Backend) {
  const spec = makeSpec(model, { scale, entry: "lr" });
  const withWeights = <Output extends string>(network: Network<Output>) => ({
    network,
    weights: initialWeights(listParameters(outputsOf(network)), 1),
  });
  const pictures = (size: number) => {
    const shape: [number, number, number, number] = [batch, size, size, 3];
    const draws = new Draws(1, "pictures", size);
    return { shape, values: Float32Array.from({ length: sizeOf(shape) }, () => draws.uniform(0, 1)) };
  };
  return {
    work,
    backend,
    spec,
    generator: withWeights(buildNetwork(spec)),
    discriminator: work === "gan" ? withWeights(buildDiscriminator(side * scale)) : undefined,
    input: pictures(side),
    target: pictures(side * scale),
  };
}
