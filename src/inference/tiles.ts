// Where the tiles of a picture lie. All lengths are in cells: pixels of a network's coarsest grid.

import type { Box, Size } from "../image/picture";

/** The network sees `window`, and its result counts only inside `keep`. */
export interface Tile {
  window: Box;
  keep: Box;
}

interface Span {
  start: number;
  end: number;
}

const across = ({ left, width }: Box): Span => ({ start: left, end: left + width });
const down = ({ top, height }: Box): Span => ({ start: top, end: top + height });
const boxOf = (x: Span, y: Span): Box => ({
  left: x.start,
  top: y.start,
  width: x.end - x.start,
  height: y.end - y.start,
});

export const areaOf = ({ width, height }: Size): number => width * height;

export const wholeOf = ({ width, height }: Size): Box => ({ left: 0, top: 0, width, height });

export const scaleBox = ({ left, top, width, height }: Box, factor: number): Box => ({
  left: left * factor,
  top: top * factor,
  width: width * factor,
  height: height * factor,
});

export function intersect(a: Box, b: Box): Box {
  const shared = (p: Span, q: Span): Span => {
    const start = Math.max(p.start, q.start);
    return { start, end: Math.max(start, Math.min(p.end, q.end)) };
  };
  return boxOf(shared(across(a), across(b)), shared(down(a), down(b)));
}

/** `box` with a margin on every side, as far as `bounds` allow. */
export const grow = ({ left, top, width, height }: Box, margin: number, bounds: Box): Box =>
  intersect(
    { left: left - margin, top: top - margin, width: width + 2 * margin, height: height + 2 * margin },
    bounds,
  );

/** Squares that cover `box` row by row. The last of each row and column is cut to fit. */
export function divide(box: Box, side: number): Box[] {
  const squares: Box[] = [];
  for (let top = box.top; top < box.top + box.height; top += side) {
    for (let left = box.left; left < box.left + box.width; left += side) {
      squares.push(intersect({ left, top, width: side, height: side }, box));
    }
  }
  return squares;
}

/** Windows at the bounds move inward, so that the network pads with zeros only where the picture ends. */
function planAxis(wanted: Span, bounds: Span, side: number, overlap: number): { window: Span; keep: Span }[] {
  const steps = [];
  for (let done = wanted.start; done < wanted.end; ) {
    const start = Math.max(bounds.start, Math.min(done - overlap, bounds.end - side));
    const end = start + side;
    const keep = { start: done, end: Math.min(wanted.end, end >= bounds.end ? end : end - overlap) };
    steps.push({ window: { start, end }, keep });
    done = keep.end;
  }
  return steps;
}

/** Part of a picture to compute: `wanted`, from data that exists within `bounds`. */
export interface Region {
  wanted: Box;
  bounds: Box;
}

/**
 * Tiles whose kept parts cover `wanted` exactly once, each with `overlap` cells of context. A side of `window`
 * is over twice the overlap, or else spans the bounds; only one longer than the bounds hangs over them.
 */
export function planTiles({ wanted, bounds }: Region, window: Size, overlap: number): Tile[] {
  const columns = planAxis(across(wanted), across(bounds), window.width, overlap);
  return planAxis(down(wanted), down(bounds), window.height, overlap).flatMap((y) =>
    columns.map((x) => ({ window: boxOf(x.window, y.window), keep: boxOf(x.keep, y.keep) })),
  );
}

/** The window, with no side over `limit`, that covers a region with the least work. */
export function fittedWindow({ wanted, bounds }: Region, overlap: number, limit: number): Size {
  const context = grow(wanted, overlap, bounds);
  const sideFor = (length: number) => {
    if (length <= limit) return length;
    const count = Math.ceil((length - 2 * overlap) / (limit - 2 * overlap));
    return Math.ceil((length - 2 * overlap) / count) + 2 * overlap;
  };
  return { width: sideFor(context.width), height: sideFor(context.height) };
}

const STANDARD_SIDES = [16, 24, 32, 48, 64, 96, 128, 160, 192, 256, 320, 384, 448, 512];

/** What starting a tile costs, in cells. It keeps a picture from being cut into crumbs to save a little area. */
const TILE_OVERHEAD = 1024;

/** Fitted sides are rounded up to this, so that pictures of about one size share their programs. */
const SIDE_STEP = 16;

/**
 * Like `fittedWindow`, for a device on which each new shape is slow to compile. Small pictures and the blocks of
 * large ones share a few squares. A picture of several tiles in one block is work enough for a shape of its own.
 */
export function standardWindow(region: Region, overlap: number, limit: number): Size {
  const { wanted, bounds } = region;
  const longest = Math.max(bounds.width, bounds.height);
  if (areaOf(wanted) === areaOf(bounds) && areaOf(bounds) > limit ** 2) {
    const rounded = (side: number, length: number) =>
      Math.min(SIDE_STEP * Math.ceil(side / SIDE_STEP), limit, length);
    const { width, height } = fittedWindow(region, overlap, limit);
    return { width: rounded(width, bounds.width), height: rounded(height, bounds.height) };
  }
  const windows = [...STANDARD_SIDES.filter((side) => side < limit), limit]
    .filter((side) => side > 2 * overlap || side >= longest)
    .map((side) => ({ width: side, height: side }));
  const costs = windows.map(
    (size) => planTiles(region, size, overlap).length * (areaOf(size) + TILE_OVERHEAD),
  );
  return windows[costs.indexOf(Math.min(...costs))];
}
