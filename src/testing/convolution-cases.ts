import { tilings } from "../compute/webgpu/shaders/gemm";
import { add, conv, input, leakyRelu, type Node, prelu, relu, scaled } from "../models/layers";

export const variants = ["direct", "winograd"].flatMap((method) =>
  Object.keys(tilings).map((tiling) => `${method}/${tiling}`),
);

const withResidual = (x: Node) => add(x, scaled(leakyRelu(conv("c", x, x.channels)), 0.3));

/** A name, a network, and the [n, h, w] of its input. */
export const convolutionCases: [string, Node, number[]][] = [
  ["3×3 with PReLU, 5→7 channels", prelu("p", conv("c", input(5), 7)), [2, 7, 5]],
  ["3×3 with a leak, a gain and a residual", withResidual(input(8)), [3, 9, 13]],
  ["3×3 without padding or bias", conv("c", input(4), 3, { padding: 0, bias: false }), [2, 6, 11]],
  ["3×3 on one pixel", conv("c", input(3), 4), [2, 1, 1]],
  ["1×1 to one channel", conv("c", input(6), 1, { kernel: 1 }), [2, 5, 3]],
  ["5×5 with ReLU", relu(conv("c", input(3), 6, { kernel: 5 })), [2, 4, 7]],
  ["4×4 at stride 2", conv("c", input(3), 5, { kernel: 4, stride: 2, padding: 1 }), [2, 9, 6]],
  ["3×3 in three groups", conv("c", input(6), 9, { groups: 3 }), [2, 5, 6]],
];
