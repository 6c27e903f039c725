// Settles the scale of each LR file, from its name and from its size.

import type { LrFile } from "./dataset";
import { groupBy } from "./group-by";
import { ROTATED, ratioOf } from "./pair-check";
import { folderOf, MAX_SCALE } from "./pairing";
import { type Hints, promisesBicubic } from "./path-hints";
import type { Fault, HrFacts, LrFacts } from "./picture-work";

export interface SizedLr {
  hints: Hints;
  lr: LrFacts;
  hr: HrFacts;
}

/**
 * A scale in the path holds, since RealSR's first versions enlarge LR to the size of HR. Elsewhere a
 * folder has the scale of most of its files, unless some have the `wanted` one.
 */
export function scaleSettler(
  all: SizedLr[],
  wanted?: number,
): (one: SizedLr) => { scale: number; file: LrFile } | Fault {
  const usual = new Map<string, number | undefined>();
  for (const [folder, members] of groupBy(all, ({ hints }) => folderOf(hints))) {
    const byRatio = groupBy(members, ({ hr, lr }) => ratioOf(hr, lr));
    byRatio.delete(undefined);
    const [commonest] = [...byRatio].sort((a, b) => b[1].length - a[1].length);
    usual.set(folder, byRatio.has(wanted) ? wanted : commonest?.[0]);
  }

  return ({ hints, lr, hr }) => {
    const ratio = ratioOf(hr, lr);
    const usualRatio = usual.get(folderOf(hints));
    const sameSize = ratio === 1 && usualRatio === 1;
    const scale = hints.scale ?? (sameSize ? wanted : undefined) ?? usualRatio;
    if (scale !== undefined && scale <= MAX_SCALE && (sameSize || ratio === scale)) {
      const { width, height } = lr;
      return {
        scale,
        file: {
          path: hints.file.path,
          width,
          height,
          sameSize: ratio === 1,
          bicubic: promisesBicubic(hints),
        },
      };
    }
    const sizes = `It is ${lr.width}×${lr.height} and its HR picture ${hr.width}×${hr.height}`;
    const turned = { width: lr.height, height: lr.width };
    if (ratio === undefined && ratioOf(hr, turned)) return { fault: `${sizes}, so ${ROTATED}` };
    if (lr.width > 1.5 * hr.width) return { fault: `${sizes}, so the two look swapped. Swap them back.` };
    if (scale === undefined || scale > MAX_SCALE) {
      return {
        fault: `${sizes}, which is not 1 to ${MAX_SCALE} times that. Resize one, or use the HR pictures alone.`,
      };
    }
    const factor = usualRatio === 1 ? 1 : scale;
    return {
      fault: `${sizes}, but ×${scale} needs ${lr.width * factor}×${lr.height * factor}. Crop or resize one.`,
    };
  };
}
