// LPIPS 0.1 (Zhang, Isola, Efros, Shechtman and Wang, 2018). Lower is better.

import * as tf from "@tensorflow/tfjs-core";
import { DeviceWeights } from "../compute/device-weights";
import type { Engine } from "../compute/engine";
import { evaluate } from "../compute/evaluate";
import { toFloats } from "../image/floats";
import { crop } from "../image/geometry";
import type { Box, Picture, Plane, Size } from "../image/picture";
import { ProgramCache } from "../inference/program-cache";
import { areaOf, fittedWindow, planTiles, scaleBox, type Tile } from "../inference/tiles";
import { activationsOf, reachOf, sizesOf } from "../models/analysis";
import { sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import { listParameters, type Weights } from "../models/parameters";
import { backbones, channelWeightsName, type LpipsNet, lpipsFeatures } from "./backbones";
import { checkSameSize } from "./protocol";

/** The stride of every backbone's last tap. Tiles start on this grid, so their features are the whole picture's. */
const CELL = 16;
/** Below this, AlexNet's last pooling has no output. */
const SMALLEST_SIDE = 32;
/** Sides at which no feature map passes 64 MB. */
const TILE_SIDES: Record<LpipsNet, number> = { alex: 1024, vgg: 496, squeeze: 1008 };

export class Lpips {
  private readonly input: Node;
  private readonly taps: Node[];
  private readonly weights: DeviceWeights;
  private readonly programs: ProgramCache;

  /** `weights` holds the backbone's tensors and the channel weights. The tile's side does not change a score. */
  constructor(
    engine: Engine,
    net: LpipsNet,
    weights: Weights,
    private readonly tileSide = TILE_SIDES[net],
  ) {
    const { backbone, taps } = lpipsFeatures[net];
    this.input = backbones[backbone].input;
    this.taps = taps;
    const channelWeights = taps.map(({ channels }, tap) => ({
      name: channelWeightsName(tap),
      shape: [channels],
    }));
    this.weights = new DeviceWeights(engine, [...listParameters(taps), ...channelWeights]);
    this.weights.write(weights);
    this.programs = new ProgramCache(engine, {});
  }

  /** On RGB, with no border removed. */
  async distance(picture: Picture, reference: Picture): Promise<number> {
    checkSameSize(picture, reference);
    if (Math.min(picture.width, picture.height) < SMALLEST_SIDE) {
      throw new Error(
        `LPIPS needs ${SMALLEST_SIDE}×${SMALLEST_SIDE} pixels, and the picture is ` +
          `${picture.width}×${picture.height}. Use a larger picture, or leave LPIPS out.`,
      );
    }
    const whole = this.tapSizes(picture);
    let distance = 0;
    for (const tile of this.tilesOf(picture)) {
      const maps = await this.distanceMaps(crop(picture, tile.window), crop(reference, tile.window));
      for (const [tap, size] of this.tapSizes(tile.window).entries()) {
        const kept = keptFeatures(tile, picture, size, pixelSideOf(this.taps[tap]));
        distance += sumInside({ ...size, values: maps[tap] }, kept) / areaOf(whole[tap]);
      }
    }
    return distance;
  }

  dispose(): void {
    this.programs.clear();
    this.weights.dispose();
  }

  private tapSizes(size: Size): Size[] {
    const sizes = sizesOf(this.taps, size);
    return this.taps.map((tap) => sizes.get(tap) as Size);
  }

  /** In pixels. Every window also takes the pixels left over from whole cells, so all have one size. */
  private tilesOf({ width, height }: Size): Tile[] {
    const cells = { left: 0, top: 0, width: Math.floor(width / CELL), height: Math.floor(height / CELL) };
    const region = { wanted: cells, bounds: cells };
    const overlap = reachOf(this.taps).radius / CELL;
    const window = fittedWindow(region, overlap, Math.floor(this.tileSide / CELL));
    return planTiles(region, window, overlap).map((tile) => ({
      window: {
        ...scaleBox(tile.window, CELL),
        width: window.width * CELL + (width % CELL),
        height: window.height * CELL + (height % CELL),
      },
      keep: scaleBox(tile.keep, CELL),
    }));
  }

  /** For each tap, [height, width]: the distance at each of its pixels. */
  private async distanceMaps(...pictures: [Picture, Picture]): Promise<Float32Array[]> {
    const { width, height } = pictures[0];
    const bytes = 4 * activationsOf(this.taps, pictures[0]).total;
    const kit = await this.programs.get(`${width}×${height}`, bytes, async (kit) => {
      const inputs = pictures.map(({ rgb }) => kit.allocate(rgb.length));
      const maps = this.tapSizes(pictures[0]).map((size) => kit.allocate(areaOf(size)));
      await kit.compile(() => {
        const weights = this.weights.load();
        const [ours, theirs] = inputs.map((array) =>
          evaluate(
            this.taps,
            new Map([[this.input, array.load<tf.Tensor4D>([1, height, width, 3])]]),
            weights,
          ),
        );
        for (const [tap, map] of maps.entries()) {
          const channelWeights = weights.get(channelWeightsName(tap)) as tf.Tensor;
          tf.tidy(() => map.store(weightedDistance(ours[tap], theirs[tap], channelWeights)));
        }
      });
    });
    for (const [index, picture] of pictures.entries()) kit.arrays[index].write(toFloats(picture));
    kit.programs[0].run();
    return Promise.all(kit.arrays.slice(pictures.length).map((map) => map.read()));
  }
}

/** a, b: [1, h, w, channels] → [1, h, w]. */
function weightedDistance(a: tf.Tensor, b: tf.Tensor, channelWeights: tf.Tensor): tf.Tensor {
  const unit = (x: tf.Tensor) =>
    tf.tidy(() => tf.div(x, tf.add(tf.sqrt(tf.sum(tf.square(x), -1, true)), 1e-10)));
  const squares = tf.tidy(() => tf.squaredDifference(unit(a), unit(b)));
  return tf.sum(tf.mul(squares, channelWeights), -1);
}

/** How many of the picture's pixels one of the tap's pixels steps over. */
const pixelSideOf = (tap: Node): number =>
  sortNodes([tap]).reduce((side, node) => side * ("stride" in node ? node.stride : 1), 1);

/** The part of a tile's feature map that counts. The last tile of a row or column counts to the map's end. */
function keptFeatures({ window, keep }: Tile, picture: Size, map: Size, pixelSide: number): Box {
  const [left, top] = [(keep.left - window.left) / pixelSide, (keep.top - window.top) / pixelSide];
  const width = keep.left + keep.width + CELL > picture.width ? map.width - left : keep.width / pixelSide;
  const height = keep.top + keep.height + CELL > picture.height ? map.height - top : keep.height / pixelSide;
  return { left, top, width, height };
}

function sumInside(map: Plane, { left, top, width, height }: Box): number {
  let sum = 0;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) sum += map.values[y * map.width + x];
  }
  return sum;
}
