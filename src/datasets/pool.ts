import pLimit, { type LimitFunction } from "p-limit";
import { crop } from "../image/geometry";
import type { Box, Plane } from "../image/picture";
import { Draws } from "../recipe/random";
import type { Recipe } from "../recipe/schema";
import { type Batch, DatasetError, type Item } from "./dataset";
import { methodOf } from "./degrade";
import { filesAtOnce } from "./limits";
import { addNoise } from "./noise";
import { withFiles } from "./pairs";
import { copyColours, copyGuide } from "./patch-copy";
import type { Tile } from "./picture-work";
import { drawPatch, drawTiles, type PoolPlan, planPool } from "./pool-plan";
import { Rota, type Turn } from "./rota";
import { type OpenDataset, targetSize } from "./selection";

export interface PoolOptions {
  /** A map of the HR picture in 0..255. It is cut into tiles with the picture, and becomes `Batch.guide`. */
  guide?(item: Item): Promise<Plane<Uint8Array>>;
}

type GuidedTile = Tile & { guide?: Plane<Uint8Array> };

/**
 * Batches of patches, each a pure function of the recipe's seed and the step. Memory holds the tiles of
 * this shift's pictures, and of the next shift's as they are decoded; a small set stays whole.
 */
export class PatchPool {
  private readonly items: Item[];
  private readonly plan: PoolPlan;
  private readonly rota: Rota;
  /** The tiles of each picture, by shift. */
  private readonly shifts = new Map<number, Map<number, Promise<GuidedTile[]>>>();
  private readonly limit: LimitFunction;
  private currentShift?: number;

  constructor(
    private readonly data: OpenDataset,
    items: Item[],
    private readonly recipe: Recipe,
    private readonly options: PoolOptions = {},
  ) {
    const side = recipe.patch * recipe.scale;
    const sizeOf = (item: Item) => targetSize(item, recipe);
    this.items = items.filter((item) => Math.min(sizeOf(item).width, sizeOf(item).height) >= side);
    if (this.items.length === 0) {
      throw new DatasetError(
        `No picture of ${data.dataset.name} holds a patch of ${side}×${side}. Lower the patch.`,
      );
    }
    this.plan = planPool(this.items.map(sizeOf), recipe);
    this.rota = new Rota(this.plan, recipe.seed);
    const mostPixels = this.items.reduce((most, { width, height }) => Math.max(most, width * height), 0);
    this.limit = pLimit(filesAtOnce(3 * mostPixels));
  }

  /** `spent` is an earlier batch to overwrite: getting fresh memory takes as long as filling it. */
  async batch(step: number, spent?: Batch): Promise<Batch> {
    const { batch: count, patch, scale, seed } = this.recipe;
    const first = step * count;
    const turns = Array.from({ length: count }, (_, sample) => this.rota.turnAt(first + sample));
    const loading = turns.map((turn) => this.tilesFor(turn));
    this.lookAhead(first);
    const tiles = await Promise.all(loading);

    const size = patch * scale;
    const pixels = count * size * size;
    const batch: Batch = spent ?? {
      count,
      size,
      input: new Float32Array(pixels * 3),
      target: new Float32Array(pixels * 3),
    };
    if (this.options.guide) batch.guide ??= new Float32Array(pixels);
    for (const [sample, { round }] of turns.entries()) {
      const tile = tiles[sample][round % tiles[sample].length];
      this.copyPatch(tile, new Draws(seed, "patch", step, sample), batch, sample);
    }
    return batch;
  }

  dispose(): void {
    this.shifts.clear();
    this.currentShift = undefined;
  }

  private copyPatch({ input, target, guide }: GuidedTile, draws: Draws, batch: Batch, sample: number): void {
    const { recipe } = this;
    const box = drawPatch(target, recipe, draws);
    const flip = () => draws.chance(0.5) && recipe.flips;
    const flips = { across: flip(), down: flip(), transpose: flip() };
    copyColours(target, 1, box, flips, batch.target, sample);
    if (guide && batch.guide) copyGuide(guide, box, flips, batch.guide, sample);
    if (methodOf(recipe) === "noise") {
      const noisy = addNoise(crop(input, box), recipe.sigma, draws);
      copyColours(noisy, 1, { ...box, left: 0, top: 0 }, flips, batch.input, sample);
    } else {
      copyColours(input, target.width / input.width, box, flips, batch.input, sample);
    }
  }

  /** On entering a shift, forgets the earlier ones, and queues the rest of its pictures and the next shift's. */
  private lookAhead(patch: number): void {
    const turn = this.rota.turnAt(patch);
    const shift = this.shiftOf(turn);
    if (shift === this.currentShift) return;
    this.currentShift = shift;
    const { shift: lastInUse } = this.rota.turnAt(patch + this.recipe.batch);
    for (const other of this.shifts.keys()) {
      if (other < shift || other > lastInUse + 1) this.shifts.delete(other);
    }
    for (const next of [...this.rota.roundFrom(patch), ...this.rota.roundFrom(turn.shiftEnd)]) {
      // A failure is reported by the batch that needs the picture.
      this.tilesFor(next).catch(() => {});
    }
  }

  private shiftOf({ shift }: Turn): number {
    return this.plan.whole ? 0 : shift;
  }

  private tilesFor(turn: Turn): Promise<GuidedTile[]> {
    const shift = this.shiftOf(turn);
    const pictures = this.shifts.get(shift) ?? new Map<number, Promise<GuidedTile[]>>();
    this.shifts.set(shift, pictures);
    const known = pictures.get(turn.picture);
    if (known) return known;
    const tiles = this.limit(() => {
      if (this.shifts.get(shift) !== pictures) throw new Error("The pool no longer wants this picture.");
      return this.load(turn);
    });
    pictures.set(turn.picture, tiles);
    return tiles;
  }

  private async load(turn: Turn): Promise<GuidedTile[]> {
    const { data, recipe, plan, options } = this;
    const item = this.items[turn.picture];
    const size = targetSize(item, recipe);
    const guide = await options.guide?.(item);
    const draws = new Draws(recipe.seed, "tiles", this.shiftOf(turn), turn.picture);
    const seed = draws.integer(2 ** 31);
    const boxes = plan.whole
      ? [{ left: 0, top: 0, ...size }]
      : drawTiles(size, turn.patches, plan, recipe, draws);
    const enlarge = recipe.entry === "bicubic";
    const tiles = await withFiles(data, item, recipe, (job) =>
      data.work.cutTiles({ ...job, seed, boxes, enlarge }),
    );
    return tiles.map((tile, index) => ({ ...tile, guide: guide && cropPlane(guide, boxes[index]) }));
  }
}

function cropPlane(plane: Plane<Uint8Array>, { left, top, width, height }: Box): Plane<Uint8Array> {
  const values = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * plane.width + left;
    values.set(plane.values.subarray(start, start + width), y * width);
  }
  return { width, height, values };
}
