// What is particular to the public datasets, beyond what the words in their paths say.

import type { Split } from "./dataset";
import type { Match } from "./pairing";
import { type Hints, promisesBicubic } from "./path-hints";

const DIV2K_FOLDER = /div2k_(train|valid)_hr/i;
const REALSR_NAME = /^(canon|nikon)_\d+$/;

export function layoutName(matches: Match[]): string {
  const lrs = matches.flatMap(({ lrs }) => lrs);
  if (matches.some(({ hr }) => DIV2K_FOLDER.test(hr.file.path))) return "DIV2K";
  if (lrs.length === 0) return "Plain pictures";
  if (lrs.every(({ name }) => REALSR_NAME.test(name))) return "RealSR";
  if (lrs.every(({ name }) => /_srf_\d$/.test(name))) return "Benchmark (SelfExSR)";
  return lrs.every(promisesBicubic) ? "Benchmark" : "Pairs";
}

export const hasPublishedSplit = (layout: string): boolean => layout === "DIV2K" || layout === "RealSR";

/** DIV2K goes by number, because CutBlur's users move 0801 to 0900 into the training folders. */
export function namedSplit({ file, name, split = "train" }: Hints): Split {
  const number = Number.parseInt(name, 10);
  return DIV2K_FOLDER.test(file.path) && number > 800 && number <= 900 ? "validation" : split;
}

/** Equal for the tiles of one picture (`0001_s001`), and for one scene of RealSR at its three scales. */
export function sceneOf({ file, name, scope }: Hints): string {
  if (REALSR_NAME.test(name)) return name;
  const tile = /^(.+)_s\d+$/.exec(name);
  return tile ? `${scope}//${tile[1]}` : file.path;
}
