import fc from "fast-check";
import { expect, test } from "vitest";
import { areaOf, fittedWindow, grow, intersect, planTiles, standardWindow, wholeOf } from "./tiles";

const length = (max) => fc.integer({ min: 1, max });

test.each([fittedWindow, standardWindow])(
  "%o: tiles keep every cell once, with all of its context",
  (choose) => {
    const boxes = fc.record({ left: fc.nat(60), top: fc.nat(60), width: length(150), height: length(150) });
    fc.assert(
      fc.property(boxes, fc.nat(30), fc.nat(20), length(80), (wanted, margin, overlap, step) => {
        const bounds = grow(wanted, margin, wholeOf({ width: 210, height: 210 }));
        const limit = 2 * overlap + step + 4;
        const size = choose({ wanted, bounds }, overlap, limit);
        const tiles = planTiles({ wanted, bounds }, size, overlap);
        const kept = new Uint8Array(areaOf(wanted));
        for (const { window, keep } of tiles) {
          const context = grow(keep, overlap, bounds);
          expect(intersect(window, context)).toEqual(context);
          expect(intersect(window, bounds).width).toBe(Math.min(size.width, bounds.width));
          for (let y = keep.top; y < keep.top + keep.height; y++) {
            const start = (y - wanted.top) * wanted.width + keep.left - wanted.left;
            kept.fill(1, start, start + keep.width);
          }
        }
        expect(kept.includes(0)).toBe(false);
        expect(tiles.reduce((area, { keep }) => area + areaOf(keep), 0)).toBe(areaOf(wanted));
        expect(Math.max(size.width, size.height)).toBeLessThanOrEqual(limit);
      }),
      { seed: 1, numRuns: 100 },
    );
  },
);

test.each([fittedWindow, standardWindow])("%o: a photo's tiles add under a third to the work", (choose) => {
  const photo = wholeOf({ width: 2040, height: 1356 });
  const region = { wanted: photo, bounds: photo };
  const window = choose(region, 10, 384);
  expect(planTiles(region, window, 10).length * areaOf(window)).toBeLessThan((4 / 3) * areaOf(photo));
});
