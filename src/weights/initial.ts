import { type Parameter, sameShape, sizeOf, type Weights } from "../models/parameters";
import { Draws } from "../recipe/random";

/** Each tensor follows from the seed and its own name, so networks that share a layer start it alike. */
export function initialWeights(parameters: readonly Parameter[], seed: number): Weights {
  return new Map(
    parameters.map(({ name, shape, start }) => {
      const draws = new Draws(seed, `weights/${name}`);
      const values = new Float32Array(sizeOf(shape));
      if (start.kind === "constant") values.fill(start.value);
      else {
        for (let index = 0; index < values.length; index++) {
          values[index] =
            start.kind === "uniform"
              ? draws.uniform(-start.bound, start.bound)
              : draws.normal(0, start.deviation);
        }
      }
      return [name, { shape, values }];
    }),
  );
}

/** `fresh`, with every tensor of `trained` whose name and shape match. */
export function carryOver(fresh: Weights, trained: Weights): Weights {
  return new Map(
    [...fresh].map(([name, tensor]) => {
      const other = trained.get(name);
      return [name, other && sameShape(other.shape, tensor.shape) ? other : tensor];
    }),
  );
}
