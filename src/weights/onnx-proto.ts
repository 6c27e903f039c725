// The few messages of onnx.proto that a model needs. The numbers are that file's field numbers.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { WeightTensor } from "../models/parameters";
import { bytesOf } from "./element-types";

/** The oldest that have every operation in use, so that chaiNNer's onnxruntime 1.17 loads the file. */
const IR_VERSION = 7;
const OPSET = 14;
const FLOAT_TYPE = 1;

/** A number is written as a whole number. */
type Field = readonly [id: number, value: number | string | Uint8Array | { float: number }];

function message(...fields: Field[]): Uint8Array<ArrayBuffer> {
  const writer = new BinaryWriter();
  for (const [id, value] of fields) {
    if (typeof value === "number") writer.tag(id, WireType.Varint).int64(value);
    else if (typeof value === "string") writer.tag(id, WireType.LengthDelimited).string(value);
    else if ("float" in value) writer.tag(id, WireType.Bit32).float(value.float);
    else writer.tag(id, WireType.LengthDelimited).bytes(value);
  }
  return writer.finish();
}

const repeated = (id: number, values: readonly Field[1][]): Field[] => values.map((value) => [id, value]);

export type Attributes = Record<string, number | number[] | string | { float: number }>;

function attribute([name, value]: [string, Attributes[string]]): Uint8Array {
  const typed = (type: number, ...fields: Field[]) => message([1, name], ...fields, [20, type]);
  if (Array.isArray(value)) return typed(7, ...repeated(8, value));
  if (typeof value === "number") return typed(2, [3, value]);
  return typeof value === "string" ? typed(3, [4, value]) : typed(1, [2, value]);
}

export interface OnnxNode {
  type: string;
  inputs: string[];
  output: string;
  attributes: Attributes;
}

/** A text in the shape is a side that is free. */
export interface OnnxValue {
  name: string;
  shape: (number | string)[];
}

const node = ({ type, inputs, output, attributes }: OnnxNode) =>
  message(
    ...repeated(1, inputs),
    [2, output],
    [4, type],
    ...repeated(5, Object.entries(attributes).map(attribute)),
  );

const tensor = ([name, { shape, values }]: [string, WeightTensor]) =>
  message(...repeated(1, shape), [2, FLOAT_TYPE], [8, name], [9, bytesOf(values)]);

function valueInfo({ name, shape }: OnnxValue): Uint8Array {
  const sides = shape.map((side) => message([typeof side === "number" ? 1 : 2, side]));
  const tensorType = message([1, FLOAT_TYPE], [2, message(...repeated(1, sides))]);
  return message([1, name], [2, message([1, tensorType])]);
}

export interface OnnxGraph {
  name: string;
  nodes: OnnxNode[];
  constants: Map<string, WeightTensor>;
  input: OnnxValue;
  output: OnnxValue;
}

export function encodeOnnxGraph({
  name,
  nodes,
  constants,
  input,
  output,
}: OnnxGraph): Uint8Array<ArrayBuffer> {
  const graph = message(
    ...repeated(1, nodes.map(node)),
    [2, name],
    ...repeated(5, [...constants].map(tensor)),
    [11, valueInfo(input)],
    [12, valueInfo(output)],
  );
  return message([1, IR_VERSION], [2, "SR Studio"], [7, graph], [8, message([2, OPSET])]);
}
