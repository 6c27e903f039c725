import { sortNodes } from "./graph";
import type { Network, Node } from "./layers";

/** Row-major values. Filters are [out, in/groups, height, width], as in PyTorch. */
export interface WeightTensor {
  shape: readonly number[];
  values: Float32Array;
}

export type Weights = Map<string, WeightTensor>;

export type StartingValues =
  | { kind: "constant"; value: number }
  | { kind: "uniform"; bound: number }
  | { kind: "normal"; deviation: number };

export interface Parameter {
  name: string;
  shape: readonly number[];
  start: StartingValues;
}

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, side) => size * side, 1);

export const sameShape = (a: readonly number[], b: readonly number[]): boolean => a.join() === b.join();

export const outputsOf = (network: Network<never>): Node[] => Object.values(network.outputs) as Node[];

/** Every parameter that `outputs` depend on, once, in the order of use. */
export function listParameters(outputs: readonly Node[]): Parameter[] {
  const all = sortNodes(outputs).flatMap(parametersOf);
  return [...new Map(all.map((parameter) => [parameter.name, parameter])).values()];
}

export const countParameters = (outputs: readonly Node[]): number =>
  listParameters(outputs).reduce((count, { shape }) => count + sizeOf(shape), 0);

function parametersOf(node: Node): Parameter[] {
  const perChannel = (name: string, start: StartingValues) => ({ name, shape: [node.channels], start });
  const constant = (value: number) => ({ kind: "constant", value }) as const;
  switch (node.op) {
    case "conv": {
      const shape = [node.channels, node.inputs[0].channels / node.groups, node.kernel, node.kernel];
      const fanIn = sizeOf(shape.slice(1));
      const uniform = { kind: "uniform", bound: 1 / Math.sqrt(fanIn) } as const;
      const { initializer } = node;
      const [filter, bias]: StartingValues[] =
        initializer.kind === "uniform"
          ? [uniform, uniform]
          : [{ kind: "normal", deviation: initializer.gain * Math.sqrt(2 / fanIn) }, constant(0)];
      const weight = { name: `${node.name}.weight`, shape, start: filter };
      return node.bias ? [weight, perChannel(`${node.name}.bias`, bias)] : [weight];
    }
    case "prelu":
      return [perChannel(`${node.name}.weight`, constant(0.25))];
    case "batchNorm":
      return [perChannel(`${node.name}.weight`, constant(1)), perChannel(`${node.name}.bias`, constant(0))];
    default:
      return [];
  }
}
