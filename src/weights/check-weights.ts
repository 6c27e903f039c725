import { listParameters, outputsOf, sameShape } from "../models/parameters";
import { architectureOf, buildNetwork } from "../models/registry";
import type { Model } from "../models/spec";
import { WeightsError } from "./errors";

/** Refuses weights that are not exactly those of their network, since a near miss would still run. */
export function checkWeights({ spec, weights }: Model): void {
  const refuse = (difference: string) =>
    new WeightsError(
      `It looks like ${architectureOf(spec.name).family.title} ×${spec.scale}, but ${difference}. ` +
        "Only the network as published, with RGB in and out, is supported.",
    );
  const parameters = listParameters(outputsOf(buildNetwork(spec)));
  for (const { name, shape } of parameters) {
    const found = weights.get(name)?.shape;
    if (!found) throw refuse(`"${name}" is missing`);
    if (!sameShape(found, shape)) throw refuse(`"${name}" is ${found.join("×")}, not ${shape.join("×")}`);
  }
  const known = new Set(parameters.map(({ name }) => name));
  const extra = [...weights.keys()].find((name) => !known.has(name));
  if (extra !== undefined) throw refuse(`it also holds "${extra}"`);
}
