// Adaptive inference for EU-DC: the easy branch runs everywhere, the hard one only where its gate asks for it.

import type { Box } from "../image/picture";
import { sortNodes } from "../models/graph";
import type { Network, Node } from "../models/layers";
import { copyField, cropField, emptyField, type Field, indexIn } from "./field";
import { inSequence, type Method, stagesFor } from "./method";
import { lookUp } from "./part";
import { Stage, type Workspace } from "./stage";
import { areaOf, divide, grow, intersect, scaleBox, type Tile } from "./tiles";

/**
 * Uncertainty is relative to each picture, and so is the threshold: at 0 only the easiest tile is skipped, and at
 * 1 all below the mean. This one serves a model that has none of its own.
 */
const CAUTIOUS_THRESHOLD = 0.45;
/** A tile in which the gate expects this share of hard pixels is hard in any picture. */
const ALWAYS_HARD_SHARE = 0.2;
/** Shares that lie this close together are noise on an even picture. */
const EVEN_SPREAD = 1e-3;
/** The side of the tiles that the gate decides on, in cells. */
const TILE_SIDE = 16;
/** The hard branch's context around a tile, over which it also fades out. Its input has seen farther already. */
const HARD_OVERLAP = 2;
/** Hard tiles go to the device this many at a time, or as many as fit one of its windows. */
const TILES_PER_LAUNCH = 48;
/** In cells, and a whole number of tiles. A block then takes about 130 MB of the host's memory at ×4. */
const BLOCK_SIDE = 384;

/** Told about every tile once, with its box in the result's pixels. */
export type OnDecision = (box: Box, hard: boolean) => void;

function branchesOf({ outputs: { image, easy, gate } }: Network) {
  if (!easy || !gate) {
    throw new Error("Adaptive inference needs a network with an easy branch and a gate. Use an EU-DC model.");
  }
  return { image, easy, gate };
}

/** The LR features that the easy branch computes and the rest of the network reads. */
function sharedFeatures({ network, layouts }: Workspace, early: Node[], image: Node): Node[] {
  // Dropout is the identity here, so its node would be a second copy of its input.
  const isFeature = (node: Node) => lookUp(layouts, node).density === 1 && node.op !== "dropout";
  const computed = new Set(sortNodes(early).filter((node) => isFeature(node) || early.includes(node)));
  return sortNodes([image], computed).filter(
    (node) => computed.has(node) && node !== network.input && !early.includes(node),
  );
}

export function adaptive(
  workspace: Workspace,
  onDecision: OnDecision,
  threshold = CAUTIOUS_THRESHOLD,
): Method {
  const { network, layouts } = workspace;
  const { image, easy, gate } = branchesOf(network);
  const early = [easy, gate, ...sharedFeatures(workspace, [easy, gate], image)];
  const easyStages = stagesFor(workspace, early);
  const easyBranch = inSequence(workspace, easyStages, early);
  const hardBranch = new Stage(workspace, [image], early);
  const easyFlops = easyStages.reduce((sum, stage) => sum + stage.flops, 0);
  const easyShare = easyFlops / (easyFlops + hardBranch.flops / 2);
  // The tiles around a block fade into it, so they are computed with it.
  const ring = TILE_SIDE + HARD_OVERLAP;
  const together = Math.min(
    TILES_PER_LAUNCH,
    Math.ceil((hardBranch.limit / (TILE_SIDE + 2 * HARD_OVERLAP)) ** 2),
  );

  return {
    margin: easyBranch.margin + ring,
    blockSide: BLOCK_SIDE,
    async run(picture, keep, progress) {
      const bounds = grow(keep, ring, picture.box);
      const results = await easyBranch.run(picture, bounds, progress.portion(easyShare));
      const fields = new Map([
        [network.input, picture],
        ...early.map((node, i) => [node, results[i]] as const),
      ]);

      const hardTiles: Tile[] = [];
      const tiles = divide(grow(keep, TILE_SIDE, bounds), TILE_SIDE);
      const shares = tiles.map((tile) => hardShare(lookUp(fields, gate), tile));
      const [least, mean] = [Math.min(...shares), shares.reduce((sum, share) => sum + share) / shares.length];
      const hardAbove = Math.min(least + threshold * Math.max(mean - least, EVEN_SPREAD), ALWAYS_HARD_SHARE);
      for (const [index, tile] of tiles.entries()) {
        const hard = shares[index] > hardAbove;
        if (hard) hardTiles.push({ keep: tile, window: windowAround(tile, bounds) });
        if (areaOf(intersect(tile, keep)) > 0)
          onDecision(scaleBox(tile, lookUp(layouts, image).density), hard);
      }

      const result = emptyField(lookUp(layouts, image), keep);
      copyField(lookUp(fields, easy), result);
      const weights = new Float32Array(result.values.length / result.channels);
      const take = (tile: Tile, [fused]: Field[]) => blend(fused, tile.keep, result, weights);
      await hardBranch.forEachTile(fields, hardTiles, progress.portion(1 - easyShare), take, together);
      return [result];
    },
  };
}

/** The gate's logits are trained against the share of hard pixels in each cell. */
function hardShare(gate: Field, tile: Box): number {
  const { values } = cropField(gate, tile);
  return values.reduce((sum, logit) => sum + 1 / (1 + Math.exp(-logit)), 0) / values.length;
}

function windowAround(tile: Box, bounds: Box): Box {
  const side = TILE_SIDE + 2 * HARD_OVERLAP;
  const place = (start: number, first: number, length: number) =>
    Math.max(first, Math.min(start - HARD_OVERLAP, first + length - side));
  const [left, top] = [
    place(tile.left, bounds.left, bounds.width),
    place(tile.top, bounds.top, bounds.height),
  ];
  return { left, top, width: side, height: side };
}

/**
 * Lays a hard tile over `result`: fully inside the tile, and fading out around it. `weights` holds each pixel's
 * share of hard results so far, so a tile's rim never replaces the inside of its neighbour.
 */
function blend(fused: Field, tile: Box, result: Field, weights: Float32Array): void {
  const { density, channels } = result;
  const core = scaleBox(tile, density);
  const { left, top, width, height } = scaleBox(grow(tile, HARD_OVERLAP, result.box), density);
  const fade = (at: number, start: number, length: number) =>
    1 - Math.max(0, start - at, at - (start + length - 1)) / (HARD_OVERLAP * density + 1);
  const columnWeights = Float32Array.from({ length: width }, (_, x) => fade(left + x, core.left, core.width));
  const [source, target] = [fused.values, result.values];
  for (let y = top; y < top + height; y++) {
    const rowWeight = fade(y, core.top, core.height);
    let from = indexIn(fused, left, y);
    let to = indexIn(result, left, y);
    for (let x = 0, pixel = to / channels; x < width; x++, pixel++, from += channels, to += channels) {
      const weight = rowWeight * columnWeights[x];
      const before = weights[pixel];
      if (weight <= before) continue;
      weights[pixel] = weight;
      const share = (weight - before) / (1 - before);
      for (let c = 0; c < channels; c++) target[to + c] += share * (source[from + c] - target[to + c]);
    }
  }
}
