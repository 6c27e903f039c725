import { expect, test } from "vitest";
import { backends, openTestEngine } from "../testing/engines";
import { detailOf } from "./detail";

test.each(backends)(
  "a pattern that repeats in each cell is no detail on %s, and a spot is",
  async (backend) => {
    const engine = await openTestEngine(backend);
    const [side, spot] = [10, 4 * 10 + 4];
    const pattern = Float32Array.from(
      { length: side ** 2 },
      (_, i) => 5 + (i % 2) + 2 * (Math.floor(i / side) % 2),
    );
    pattern[spot] += 9;
    const [features, detail] = [engine.allocate(side ** 2), engine.allocate(side ** 2)];
    features.write(pattern);
    (await engine.compile(() => detail.store(detailOf(features.load([1, side, side, 1]), 2)))).run();
    const values = await detail.read();
    await engine.dispose();
    for (const [index, expected] of [
      [spot, 8],
      [spot + 2, -1],
      [spot + 1, 0],
      [0, 0],
      [99, 0],
    ])
      expect(values[index]).toBeCloseTo(expected, 4);
  },
);
