import type { Tensor4D } from "@tensorflow/tfjs-core";
import type { DeviceWeights } from "../compute/device-weights";
import type { EngineInfo } from "../compute/engine";
import type { Box, Size } from "../image/picture";
import { flopsOf, reachOf } from "../models/analysis";
import type { Network, Node } from "../models/layers";
import { sizeOf } from "../models/parameters";
import { copyField, cropField, emptyField, type Field, type Layout, onesOver, totalFloats } from "./field";
import {
  extractPart,
  type Layouts,
  layoutsOf,
  lookUp,
  maskPart,
  type Part,
  peakFloats,
  pooledNodes,
} from "./part";
import type { Kit, ProgramCache } from "./program-cache";
import type { Progress } from "./progress";
import { forwardPass, type Routine, type Shape } from "./routine";
import { largestWindow, overlapFor, type TilePolicy } from "./tile-size";
import { areaOf, fittedWindow, intersect, planTiles, type Region, standardWindow, type Tile } from "./tiles";

/** The value of each global mean over the whole picture. */
export type Means = ReadonlyMap<Node, Float32Array>;

/** One form of a model, ready on a device. */
export interface Workspace {
  network: Network;
  layouts: Layouts;
  weights: DeviceWeights;
  device: EngineInfo;
  cache: ProgramCache;
  policy: TilePolicy;
  /** Where it has none, a global mean is taken over each window. */
  means: Means;
  /** A number that stands for one of the network's nodes in the cache's keys. */
  idOf(node: Node): number | undefined;
}

/** The values that are known over a block of the picture. */
export type Fields = Map<Node, Field>;

/** Runs a part of a network over fields of any size, tile by tile. */
export class Stage {
  readonly overlap: number;
  /** The longest side that a window may have. */
  readonly limit: number;
  /** Per cell. */
  readonly flops: number;
  /** Of each result. */
  readonly layouts: Layout[];
  /** Of device memory. */
  readonly bytesPerCell: number;
  private readonly part: Part;
  /** The nodes that it reads from fields. */
  private readonly sources: Node[];

  /** The stage computes `outputs` from the network's input and the `known` nodes. */
  constructor(
    private readonly workspace: Workspace,
    readonly outputs: readonly Node[],
    known: readonly Node[] = [],
    private readonly routine: Routine = forwardPass,
  ) {
    const { network, layouts, device, policy, means } = workspace;
    this.part = extractPart(outputs, new Set([network.input, ...known, ...means.keys()]), layouts);
    this.sources = [...this.part.feeds.keys()].filter((node) => !means.has(node));
    this.layouts = outputs.map((node) => lookUp(layouts, node));
    this.overlap = overlapFor(reachOf(this.part.outputs).radius + routine.reach);
    this.flops = routine.passes * flopsOf(this.part.outputs, { width: 1, height: 1 });
    const copied = [...this.sources, ...outputs.filter(({ op }) => op !== "globalMean")].map((node) =>
      lookUp(layouts, node),
    );
    // Kernels keep padded copies of their inputs, which the factor of 2 allows for.
    this.bytesPerCell =
      Float32Array.BYTES_PER_ELEMENT * (2 * peakFloats(this.part.outputs) + totalFloats(copied));
    this.limit = largestWindow(this, device, policy);
  }

  /** Where all of the stage's inputs are known. Its edges count as the picture's. */
  boundsOf(fields: Fields): Box {
    return this.sources.map((node) => lookUp(fields, node).box).reduce(intersect);
  }

  plan(region: Region, overlap = this.overlap): Tile[] {
    // WASM has nothing to compile, so there a window can have just the size that wastes least.
    const chooseWindow = this.workspace.device.backend === "wasm" ? fittedWindow : standardWindow;
    return planTiles(region, chooseWindow(region, overlap, this.limit), overlap);
  }

  /** Adds the stage's outputs over `wanted` to `fields`. */
  async run(fields: Fields, wanted: Box, progress: Progress): Promise<void> {
    const tiles = this.plan({ wanted, bounds: this.boundsOf(fields) });
    const results = this.layouts.map((layout) => emptyField(layout, wanted));
    await this.forEachTile(fields, tiles, progress, ({ keep }, values) => {
      for (const [index, result] of results.entries()) copyField(values[index], result, keep);
    });
    for (const [index, node] of this.outputs.entries()) fields.set(node, results[index]);
  }

  /**
   * Hands each tile's results to `take`, while the device works on the next. All windows have one size. Small
   * ones should go `together`, as a batch, since each launch waits for the device.
   */
  async forEachTile(
    fields: Fields,
    tiles: readonly Tile[],
    progress: Progress,
    take: (tile: Tile, results: Field[]) => void,
    together = 1,
  ): Promise<void> {
    if (tiles.length === 0) return progress.advance(1);
    const launch = await this.prepare(fields, tiles[0].window, together);
    const start = async (first: number) => {
      // WASM computes on this thread, so without a pause no message would arrive, not even "cancel".
      if (this.workspace.device.backend === "wasm") await new Promise((resolve) => setTimeout(resolve));
      progress.throwIfCancelled();
      return launch(tiles.slice(first, first + together).map(({ window }) => window));
    };
    let next = start(0);
    for (let first = 0; first < tiles.length; first += together) {
      const current = next;
      if (first + together < tiles.length) next = start(first + together);
      // Handles a failure of the next launch at once, so that it is not reported as unhandled meanwhile.
      const settled = Promise.allSettled([next]);
      try {
        for (const [index, results] of (await current).entries()) {
          take(tiles[first + index], results);
          progress.advance(1 / tiles.length);
        }
      } catch (error) {
        await settled;
        throw error;
      }
    }
  }

  /** Finds or compiles the programs for `count` windows of `size`, and gives the function that starts them. */
  private async prepare(
    fields: Fields,
    size: Size,
    count: number,
  ): Promise<(windows: Box[]) => Promise<Field[][]>> {
    const { cache, idOf, weights, means } = this.workspace;
    const bounds = this.boundsOf(fields);
    const hangsOver = size.width > bounds.width || size.height > bounds.height;
    const masked = hangsOver ? maskPart(this.part) : undefined;
    const { outputs, feeds } = masked ?? this.part;
    const layouts = layoutsOf(outputs);
    const givenMeans = [...feeds].flatMap(([node, feed]) => (means.has(node) ? feed : []));
    const pooled = pooledNodes(outputs, masked ? [...givenMeans, masked.areaRatio] : givenMeans);
    const shapeOf = (node: Node): Shape => {
      if (node === masked?.areaRatio || pooled.get(node)) return [count, 1, 1, node.channels];
      const density = layouts.get(node)?.density ?? 1;
      return [count, size.height * density, size.width * density, node.channels];
    };
    const fed = [...feeds.values(), ...(masked ? [masked.mask, masked.areaRatio] : [])];

    const build = (kit: Kit) => {
      const arrays = fed.map((node) => kit.allocate(sizeOf(shapeOf(node))));
      const load = () =>
        new Map(fed.map((node, index) => [node, arrays[index].load<Tensor4D>(shapeOf(node))]));
      return this.routine.compile(kit, {
        outputs,
        mask: masked?.mask,
        shapeOf,
        feeds: load,
        weights: () => weights.load(),
      });
    };
    const nodes = [[...feeds.keys()].map(idOf), this.outputs.map(idOf)];
    const key = JSON.stringify([this.routine.name, nodes, count, size.width, size.height, hangsOver]);
    const { arrays, programs } = await cache.get(key, count * areaOf(size) * this.bytesPerCell, build);

    return async (windows) => {
      for (const [place, window] of windows.entries()) {
        const inputs = [...feeds.keys()].map(
          (node) => means.get(node) ?? cropField(lookUp(fields, node), window).values,
        );
        if (masked) inputs.push(...maskValues(window, intersect(window, bounds)));
        for (const [index, values] of inputs.entries()) arrays[index].write(values, place * values.length);
      }
      const results = await this.routine.launch({ arrays: arrays.slice(fed.length), programs }, windows[0]);
      return windows.map((box, place) =>
        results.map((batch, index) => {
          const length = batch.length / count;
          return {
            ...this.layouts[index],
            box,
            values: batch.subarray(place * length, (place + 1) * length),
          };
        }),
      );
    };
  }
}

/** The values of a masked part's `mask` and `areaRatio`. */
function maskValues(window: Box, inside: Box): Float32Array[] {
  return [cropField(onesOver(inside), window).values, Float32Array.of(areaOf(window) / areaOf(inside))];
}
