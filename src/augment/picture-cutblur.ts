import type { Box, Picture } from "../image/picture";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { toDepthOf } from "../image/samples";
import type { Entry } from "../models/spec";

export interface CutBox {
  box: Box;
  /** Which side of the box comes from the sharp target. */
  sharp: "inside" | "outside";
}

/** CutBlur on a whole picture. `input` is enlarged as a network with that `entry` expects. */
export function cutBlurPicture(
  input: Picture,
  target: Picture,
  { box, sharp }: CutBox,
  entry: Entry,
): Picture {
  const { width, height } = target;
  const enlarged =
    entry === "bicubic" ? resizeBicubic(input, target) : enlargeNearest(input, width / input.width);
  const blurry = toDepthOf(enlarged.rgb, target.rgb);
  const [inner, outer] = sharp === "inside" ? [target.rgb, blurry] : [blurry, target.rgb];
  const rgb = outer.slice();
  for (let y = box.top; y < box.top + box.height; y++) {
    const start = 3 * (y * width + box.left);
    rgb.set(inner.subarray(start, start + 3 * box.width), start);
  }
  return { width, height, rgb, grey: input.grey && target.grey };
}
