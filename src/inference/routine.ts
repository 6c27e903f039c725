import type { Tensor4D } from "@tensorflow/tfjs-core";
import type { WeightTensors } from "../compute/device-weights";
import { evaluate } from "../compute/evaluate";
import type { Box } from "../image/picture";
import type { Node } from "../models/layers";
import { sizeOf } from "../models/parameters";
import type { Kit } from "./program-cache";

export type Shape = [number, number, number, number];

/** A part of a network, at the shape of one launch's windows. */
export interface TileGraph {
  outputs: Node[];
  /** Where the window hangs over the picture: a fed node that is 1 on the picture's cells. */
  mask?: Node;
  shapeOf(node: Node): Shape;
  /** Inside a program: the tile's inputs. */
  feeds(): Map<Node, Tensor4D>;
  /** Inside a program. */
  weights(): WeightTensors;
}

/** What is done with each tile once its inputs are on the device. */
export interface Routine {
  /** Tells this routine's programs from those of others. */
  name: string;
  /** About how many forward passes a tile costs. */
  passes: number;
  /** How many cells farther than the network it looks. */
  reach: number;
  compile(kit: Kit, graph: TileGraph): Promise<void>;
  /** Queues all of a tile's work before it returns, and gives a result of each output's shape. */
  launch(kit: Pick<Kit, "arrays" | "programs">, window: Box): Promise<Float32Array[]>;
}

export const forwardPass: Routine = {
  name: "forward",
  passes: 1,
  reach: 0,
  async compile(kit, { outputs, shapeOf, feeds, weights }) {
    const results = outputs.map((output) => kit.allocate(sizeOf(shapeOf(output))));
    await kit.compile(() => {
      for (const [index, value] of evaluate(outputs, feeds(), weights()).entries())
        results[index].store(value);
    });
  },
  launch({ arrays, programs: [program] }) {
    program.run();
    return Promise.all(arrays.map((result) => result.read()));
  },
};
