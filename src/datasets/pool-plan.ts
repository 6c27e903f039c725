// How the pool spends its memory and its decoding time. Any change here changes every run's patches.

import type { Box, Size } from "../image/picture";
import type { Draws } from "../recipe/random";
import type { Recipe } from "../recipe/schema";
import { methodOf } from "./degrade";
import type { RotaPlan } from "./rota";

/** The HR pixels of one shift. Two shifts are in memory, at 3 to 13 bytes a pixel. */
const SHIFT_PIXELS = 24e6;
/** What a shift decodes before it has met all its pictures: 36 of DIV2K's, which takes a few seconds. */
const DECODED_PIXELS = 100e6;
/** One core decodes over 20 million pixels a second, and so keeps up with 2,000 patches a second. */
const DECODED_PIXELS_PER_PATCH = 8000;
/** A cycle ends at this step, so that even a short run sees every picture, and all equally. */
const OPENING_STEPS = 2000;
/** A tile has the area of four patches, and takes as long to degrade. */
const PATCHES_PER_TILE = 4;

export interface PoolPlan extends RotaPlan {
  /** Whether all the pictures stay in memory for good. */
  whole: boolean;
}

export function planPool(sizes: Size[], recipe: Recipe): PoolPlan {
  const pictures = sizes.length;
  const pixels = sizes.reduce((sum, { width, height }) => sum + width * height, 0);
  // A realistic degradation is drawn anew at each visit.
  if (pixels <= 2 * SHIFT_PIXELS && methodOf(recipe) !== "realistic") {
    return { whole: true, pictures, perShift: pictures, opening: { cycles: 0, patches: 0 }, laterPatches: 1 };
  }
  const mean = pixels / pictures;
  const fitting = Math.min(DECODED_PIXELS / mean, SHIFT_PIXELS / Math.min(mean, tilePixels(recipe)), 256);
  const laterPatches = Math.max(32, Math.ceil(mean / DECODED_PIXELS_PER_PATCH));
  const opening = Math.max(pictures, OPENING_STEPS * recipe.batch);
  const cycles = Math.ceil(opening / (pictures * laterPatches));
  return {
    whole: false,
    pictures,
    perShift: Math.min(pictures, Math.max(1, Math.floor(fitting))),
    opening: { cycles, patches: Math.ceil(opening / cycles) },
    laterPatches,
  };
}

/** A tile holds the patches at patch × patch positions, so it is twice as wide as one. */
const tilePixels = ({ patch, scale }: Recipe) => (2 * patch * scale) ** 2;

/**
 * The parts of a picture to keep for one visit. The patch positions are divided into cells, and a tile
 * is the cell of a drawn position, so a position drawn evenly in a tile is even over the picture too.
 */
export function drawTiles(
  size: Size,
  patches: number,
  { perShift }: PoolPlan,
  recipe: Recipe,
  draws: Draws,
): Box[] {
  const side = recipe.patch * recipe.scale;
  const fitting = Math.max(1, Math.floor(SHIFT_PIXELS / perShift / tilePixels(recipe)));
  const count = Math.min(fitting, Math.ceil(patches / PATCHES_PER_TILE));
  if (size.width * size.height <= count * tilePixels(recipe)) return [{ left: 0, top: 0, ...size }];
  const reach = 2 * side - recipe.scale;
  return Array.from({ length: count }, () => {
    const position = drawPatch(size, recipe, draws);
    const left = position.left - (position.left % side);
    const top = position.top - (position.top % side);
    return {
      left,
      top,
      width: Math.min(reach, size.width - left),
      height: Math.min(reach, size.height - top),
    };
  });
}

/** A patch on the LR grid, in HR pixels: anywhere alike. */
export function drawPatch(within: Size, { patch, scale }: Recipe, draws: Draws): Box {
  const side = patch * scale;
  return {
    left: scale * draws.integer((within.width - side) / scale + 1),
    top: scale * draws.integer((within.height - side) / scale + 1),
    width: side,
    height: side,
  };
}
