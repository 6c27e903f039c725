import { enlarge, input, type Node, unshuffle } from "./layers";
import type { Entry } from "./spec";

/** What an architecture starts from, however the picture enters. All is RGB in 0..1. */
export interface Frame {
  scale: number;
  input: Node;
  /** The picture on the LR grid: 3 channels, or in CutBlur's frame 3 for each of the scale² sub-pixels. */
  lr: Node;
  /** The picture at the output's size. */
  enlarged: Node;
}

export function makeFrame(entry: Entry, scale: number): Frame {
  const picture = input(3);
  return entry === "lr"
    ? { scale, input: picture, lr: picture, enlarged: enlarge(picture, scale) }
    : { scale, input: picture, lr: unshuffle(picture, scale, "dcr"), enlarged: picture };
}
