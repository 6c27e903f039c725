// A TensorFlow.js graph model: a list of TensorFlow nodes, which unlike a layers model needs no custom code.
import { interpret } from "../models/graph";
import type { Node } from "../models/layers";
import type { WeightTensor } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import type { Model } from "../models/spec";
import { bytesOf } from "./element-types";
import { perChannel, unshuffleFilter, weightOf } from "./graph-constants";

const FLOATS = { type: "DT_FLOAT" };
const text = (value: string) => ({ s: btoa(value) });
const NHWC = { data_format: text("NHWC") };

class GraphWriter {
  readonly nodes: { name: string; op: string; input: string[]; attr: object }[] = [];
  readonly manifest: { name: string; shape: readonly number[]; dtype: string }[] = [];
  readonly data: (Float32Array | Int32Array)[] = [];

  emit(op: string, input: string[], attr: object = {}): string {
    const name = `${op}_${this.nodes.length}`;
    this.nodes.push({ name, op, input, attr });
    return name;
  }

  constant(values: Float32Array | Int32Array, shape: readonly number[] = [values.length]): string {
    const name = this.emit("Const", []);
    this.manifest.push({ name, shape, dtype: values instanceof Int32Array ? "int32" : "float32" });
    this.data.push(values);
    return name;
  }

  channelAxis(): string {
    return this.constant(Int32Array.of(3), []);
  }

  concat(parts: string[]): string {
    if (parts.length === 1) return parts[0];
    return this.emit("ConcatV2", [...parts, this.channelAxis()], { N: { i: parts.length } });
  }

  /** TensorFlow.js has no grouped convolution, so each group is one of its own. */
  conv(x: string, filter: WeightTensor, { stride = 1, padding = 0, groups = 1 }): string {
    const split = groups > 1 && this.emit("Split", [this.channelAxis(), x], { num_split: { i: groups } });
    const attributes = {
      ...NHWC,
      strides: { list: { i: [1, stride, stride, 1] } },
      dilations: { list: { i: [1, 1, 1, 1] } },
      padding: text(padding === 0 ? "VALID" : "SAME"),
    };
    const convolve = (_: unknown, group: number) => {
      const { values, shape } = groupAsHwio(filter, group, groups);
      return this.emit("Conv2D", [split ? `${split}:${group}` : x, this.constant(values, shape)], attributes);
    };
    return this.concat(Array.from({ length: groups }, convolve));
  }

  depthToSpace(x: string, factor: number): string {
    return this.emit("DepthToSpace", [x], { ...NHWC, block_size: { i: factor } });
  }
}

/** One group's part of a PyTorch filter, as [height, width, in, out]. */
function groupAsHwio({ shape, values }: WeightTensor, group: number, groups: number): WeightTensor {
  const [outputs, inputs, kernel] = [shape[0] / groups, shape[1], shape[2]];
  const taps = kernel ** 2;
  const result = new Float32Array(outputs * inputs * taps);
  let source = group * result.length;
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) {
      for (let tap = 0; tap < taps; tap++)
        result[(tap * inputs + input) * outputs + output] = values[source++];
    }
  }
  return { shape: [kernel, kernel, inputs, outputs], values: result };
}

/** [n, height, width, 3] RGB in 0..1, with free sides, in and out. The output is not clipped. */
export function encodeTfjs({ spec, weights }: Model, dataFileName: string) {
  const graph = new GraphWriter();
  const vector = (name: string) => graph.constant(weightOf(weights, name).values);

  function translate(node: Node, inputs: string[]): string {
    const [x] = inputs;
    switch (node.op) {
      case "input": {
        const shape = { shape: { dim: [-1, -1, -1, 3].map((size) => ({ size })) } };
        return graph.emit("Placeholder", [], { dtype: FLOATS, shape });
      }
      case "dropout":
        return x;
      case "conv": {
        const sums = graph.conv(x, weightOf(weights, `${node.name}.weight`), node);
        return node.bias ? graph.emit("BiasAdd", [sums, vector(`${node.name}.bias`)], NHWC) : sums;
      }
      case "prelu":
        return graph.emit("Prelu", [x, vector(`${node.name}.weight`)]);
      case "leakyRelu":
        return node.slope === 0
          ? graph.emit("Relu", [x])
          : graph.emit("LeakyRelu", [x], { alpha: { f: node.slope } });
      case "sigmoid":
        return graph.emit("Sigmoid", [x]);
      case "affine": {
        const along = (list: readonly number[]) => graph.constant(perChannel(list, node.channels));
        const product = graph.emit("Mul", [x, along(node.gain)]);
        return node.offset.some(Boolean) ? graph.emit("AddV2", [product, along(node.offset)]) : product;
      }
      case "add":
        return graph.emit("AddV2", inputs);
      case "mul":
        return graph.emit("Mul", inputs);
      case "concat":
        return graph.concat(inputs);
      case "shuffle": {
        // TensorFlow takes the channels sub-pixel by sub-pixel; ours lie colour by colour.
        const { channels, factor } = node;
        const order = Int32Array.from(
          { length: channels * factor ** 2 },
          (_, index) => (index % channels) * factor ** 2 + Math.floor(index / channels),
        );
        return graph.depthToSpace(
          graph.emit("GatherV2", [x, graph.constant(order), graph.channelAxis()]),
          factor,
        );
      }
      case "unshuffle":
        return graph.conv(x, unshuffleFilter(node), { stride: node.factor });
      case "enlarge": {
        const copies = graph.emit("Tile", [x, graph.constant(Int32Array.of(1, 1, 1, node.factor ** 2))]);
        return graph.depthToSpace(copies, node.factor);
      }
      case "globalMean":
        return graph.emit("Mean", [x, graph.constant(Int32Array.of(1, 2))], { keep_dims: { b: true } });
      default:
        throw new Error(`The TensorFlow.js export has no "${node.op}" layer.`);
    }
  }

  interpret([buildNetwork(spec).outputs.image], translate);
  const description = {
    format: "graph-model",
    generatedBy: "SR Studio",
    modelTopology: { node: graph.nodes, versions: {} },
    weightsManifest: [{ paths: [dataFileName], weights: graph.manifest }],
  };
  const data = new Uint8Array(graph.data.reduce((length, part) => length + part.byteLength, 0));
  let end = 0;
  for (const part of graph.data) {
    data.set(bytesOf(part), end);
    end += part.byteLength;
  }
  return { description: new TextEncoder().encode(JSON.stringify(description)), data };
}
