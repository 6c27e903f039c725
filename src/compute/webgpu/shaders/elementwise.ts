// Terms as WGSL.
import * as tf from "@tensorflow/tfjs-core";
import { sizeOf } from "../../../models/parameters";
import { stridesOf } from "../../rearrange";
import { type Operator, type Rearranged, type Term, termReader } from "../../term";
import { overlap } from "../plan";
import {
  float,
  forEachIndex,
  four,
  lanesOf,
  lines,
  reshaped,
  type Shader,
  stridedIndex,
  typeOf,
  type View,
  widthOf,
} from "./shader";

/** Terms to add up. Their elements are seen as [groups, rows, columns], and `parts` as [groups, chunks, columns]. */
export interface PartialSums {
  terms: readonly Term[];
  parts: readonly View[];
}

const operators: Record<Operator, (a: string, b: string, type: string) => string> = {
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  mul: (a, b) => `${a} * ${b}`,
  div: (a, b) => `${a} / ${b}`,
  abs: (a) => `abs(${a})`,
  sign: (a) => `sign(${a})`,
  step: (a, _, type) => `${type}(${a} > ${type}())`,
  sqrt: (a) => `sqrt(${a})`,
  sigmoid: (a, _, type) => `1 / (1 + exp(min(-${a}, ${type}(80))))`,
  clip: (a, bound) => `clamp(${a}, -${bound}, ${bound})`,
};

/** The shape that all the terms' tensors broadcast to. */
export const shapeOf = (terms: readonly Term[]): number[] => {
  const broadcast = (shapes: number[][]) =>
    shapes.reduce((a, b) => tf.broadcast_util.assertAndGetBroadcastShape(a, b), []);
  const read = termReader<number[]>({
    leaf: (operand) => (typeof operand === "number" ? [] : operand.shape),
    apply: (_, shapes) => broadcast(shapes),
  });
  return broadcast(terms.map(read));
};

/** Writes each term to its result, which may be a tensor that the terms read, and adds up chunks of the sums. */
export function elementwiseShader(
  terms: readonly Term[],
  results: readonly View[],
  sums: PartialSums,
  viewOf: (tensor: tf.Tensor) => View,
): Shader {
  const shape = shapeOf([...terms, ...sums.terms]);
  const size = sizeOf(shape);
  // Pictures have three channels, but as a flat list they too can be taken four values at a time.
  const flattens = sums.terms.length === 0 && lanesOf({ shape }) === 1 && size % 4 === 0;
  const scalars = new Set<View["region"]>();
  const asBound = (view: View) => {
    if (scalars.has(view.region)) return reshaped(view, sizeOf(view.shape), 1);
    return flattens && sizeOf(view.shape) === size ? reshaped(view, size) : view;
  };
  const lanes = flattens ? 4 : lanesOf({ shape });
  const type = typeOf(lanes);
  const inputs: View[] = [];
  const statements: string[] = [];
  const define = (value: string) => `v${statements.push(`let v${statements.length} = ${value};`) - 1}`;
  const nameOf = (view: View) => {
    const result = results.findIndex(({ region }) => overlap(region, view.region));
    if (result >= 0) return `result${result}`;
    const known = inputs.findIndex(({ region }) => region === view.region || overlap(region, view.region));
    return `input${known >= 0 ? known : inputs.push(view) - 1}`;
  };
  const gather = ({ source, view: { sides, strides, offset = 0 } }: Rearranged) => {
    const view = viewOf(source);
    scalars.add(view.region);
    const at = (element: string) => `${nameOf(view)}[${offset} + ${stridedIndex(element, sides, strides)}]`;
    return lanes === 4 ? four((lane) => at(`4 * element + ${lane}`)) : at("element");
  };
  const load = (operand: tf.Tensor | Rearranged) => {
    if ("view" in operand) return gather(operand);
    const at = (element: string) =>
      `${nameOf(viewOf(operand))}[${broadcastIndex(element, operand.shape, shape)}]`;
    const byLane = flattens && operand.size > 1 && operand.size < size;
    return byLane ? four((lane) => at(`4 * element + ${lane}`)) : at("element");
  };
  const read = termReader<string>({
    leaf: (operand) =>
      typeof operand === "number" ? `${type}(${float(operand)})` : define(`${type}(${load(operand)})`),
    apply: (operator, [a, b]) => define(operators[operator](a, b, type)),
  });
  const [values, summands] = [terms.map(read), sums.terms.map(read)];
  const body = [
    ...statements,
    ...values.map((value, result) => `result${result}[element] = ${value};`),
    ...summands.map((summand, sum) => `total${sum} += ${summand};`),
  ].join("\n");

  const named = (prefix: string, views: readonly View[]) =>
    views.map((view, index) => [prefix + index, view]);
  return {
    name: sums.terms.length > 0 ? "map and sum" : "map",
    reads: Object.fromEntries(named("input", inputs.map(asBound))),
    writes: Object.fromEntries([...named("result", results.map(asBound)), ...named("parts", sums.parts)]),
    ...(sums.terms.length > 0
      ? forEachChunk(sums.parts, shape, body)
      : forEachIndex(size / lanes, `let element = index;\n${body}`)),
  };
}

/** A thread adds up one column of one chunk of neighbouring rows. */
function forEachChunk(parts: readonly View[], shape: readonly number[], body: string) {
  const lanes = lanesOf({ shape });
  const [groups, chunks] = parts[0].shape;
  const columns = Math.ceil(widthOf(parts[0]) / lanes);
  const rows = sizeOf(shape) / lanes / groups / columns;
  const chunkRows = Math.ceil(rows / chunks);
  const total = (sum: number) => (lanes > lanesOf(parts[0]) ? `dot(total${sum}, vec4f(1))` : `total${sum}`);
  return forEachIndex(
    groups * chunks * columns,
    /* wgsl */ `
    ${lines(parts.length, (sum) => `var total${sum} = ${typeOf(lanes)}();`)}
    let top = index / ${chunks * columns} * ${rows * columns} + index % ${columns};
    let first = index / ${columns} % ${chunks} * ${chunkRows};
    for (var row = first; row < min(first + ${chunkRows}, ${rows}); row++) {
      let element = top + row * ${columns};
      ${body}
    }
    ${lines(parts.length, (sum) => `parts${sum}[index] = ${total(sum)};`)}`,
  );
}

/** Where an operand of shape `own` holds the value for `element`. Both count in their own lanes. */
function broadcastIndex(element: string, own: readonly number[], shape: readonly number[]): string {
  if (sizeOf(own) === sizeOf(shape)) return element;
  const inLanes = (sides: readonly number[]) =>
    sides.map((side, axis) => (axis === sides.length - 1 ? side / lanesOf({ shape: sides }) : side));
  const sides = inLanes([...shape.slice(own.length).map(() => 1), ...own]);
  const strides = stridesOf(sides).map((stride, axis) => (sides[axis] > 1 ? stride : 0));
  return stridedIndex(element, inLanes(shape), strides);
}
