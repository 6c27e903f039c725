// How large a tile is, and how far tiles overlap. Lengths are in cells, which are mostly LR pixels.

import type { EngineInfo } from "../compute/engine";

/** Up to this reach, which EDSR-baseline's stays under, tiles overlap by all of it and are exact. */
const LONGEST_EXACT_REACH = 40;
/** Deeper networks depend too little on what lies farther than this for a seam to show. */
const DEEP_OVERLAP = 32;

const TILE_BYTES = 160 * 2 ** 20;
/** About a second's work at most, so that cancelling is quick and no GPU watchdog fires. */
const TILE_FLOPS = { hardware: 2e11, software: 1e10 };
const LONGEST_SIDE = 512;
/** The least that a tile keeps, however little memory there is. */
const SHORTEST_STEP = 8;

export interface TilePolicy {
  /** The longest side that a tile keeps. Without it, the device decides. */
  tile?: number;
  /** How often the device has run out of memory. Each time halves a tile's area. */
  setbacks: number;
}

export const overlapFor = (radius: number): number => (radius <= LONGEST_EXACT_REACH ? radius : DEEP_OVERLAP);

/** The longest side of a window, for work with these costs per cell. */
export function largestWindow(
  { overlap, flops, bytesPerCell }: { overlap: number; flops: number; bytesPerCell: number },
  { hardware }: EngineInfo,
  { tile, setbacks }: TilePolicy,
): number {
  const forMemory = Math.sqrt(TILE_BYTES / bytesPerCell);
  // A quick tile that is mostly overlap would make the whole job slow.
  const forTime = Math.max(Math.sqrt(TILE_FLOPS[hardware ? "hardware" : "software"] / flops), 8 * overlap);
  const side = tile ? tile + 2 * overlap : 8 * Math.floor(Math.min(forMemory, forTime, LONGEST_SIDE) / 8);
  return Math.max(
    Math.floor(side / Math.SQRT2 ** setbacks),
    2 * overlap + Math.min(tile ?? Infinity, SHORTEST_STEP),
  );
}
