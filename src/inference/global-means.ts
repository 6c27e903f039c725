// Channel attention, as in RCAN, weighs features by their means over the whole picture. A tile's own means differ
// from those, and from its neighbours'. So the picture is surveyed first, and every tile gets the same means.

import type { Box } from "../image/picture";
import { enlarge, globalMean, input, mul, type Node } from "../models/layers";
import { cropField, type Field, onesOver } from "./field";
import { lookUp } from "./part";
import type { Progress } from "./progress";
import { type Means, Stage, type Workspace } from "./stage";
import { areaOf, intersect } from "./tiles";

/** A mean depends on earlier ones. The first survey uses each tile's own, and each later one the last findings. */
export const SURVEYS = 3;
/** A mean is far less sensitive to a tile's edges than a pixel is. */
const SURVEY_OVERLAP = 8;

export const poolsOf = ({ layouts }: Workspace): Node[] =>
  [...layouts.keys()].filter((node) => node.op === "globalMean");

/** `read` gives the network's input over any box of the `whole` picture. */
export async function surveyMeans(
  workspace: Workspace,
  whole: Box,
  read: (box: Box) => Field,
  progress: Progress,
): Promise<Means> {
  const pools = poolsOf(workspace);
  const kept = input(1);
  const shares = pools.map(({ inputs: [features] }) =>
    globalMean(mul(features, enlarge(kept, lookUp(workspace.layouts, features).density))),
  );
  const added = [kept, ...shares].map((node) => [node, { density: 1, channels: node.channels }] as const);
  const layouts = new Map([...workspace.layouts, ...added]);

  let means: Means = new Map();
  for (let survey = 0; survey < SURVEYS; survey++) {
    const stage = new Stage({ ...workspace, layouts, means }, shares, [kept]);
    const tiles = stage.plan({ wanted: whole, bounds: whole }, Math.min(SURVEY_OVERLAP, stage.overlap));
    const sums = pools.map(({ channels }) => new Float32Array(channels));
    for (const tile of tiles) {
      const seen = intersect(tile.window, whole);
      const fields = new Map([
        [workspace.network.input, read(seen)],
        [kept, cropField(onesOver(tile.keep), seen)],
      ]);
      await stage.forEachTile(fields, [tile], progress.portion(1 / SURVEYS / tiles.length), (_, results) => {
        for (const [index, sum] of sums.entries()) {
          sum.set(results[index].values.map((mean, c) => sum[c] + (mean * areaOf(seen)) / areaOf(whole)));
        }
      });
    }
    means = new Map(pools.map((pool, index) => [pool, sums[index]]));
  }
  return means;
}
