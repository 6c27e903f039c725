// The words that people read for tasks, baselines, runs and datasets.
import type { ProtocolName, Recipe, Task } from "./schema";

export const taskTitles: Record<Task, string> = {
  sr: "Super-resolution",
  denoise: "Denoising",
  jpeg: "JPEG clean-up",
  restore: "Same-size pairs",
};

export const protocolTitles: Record<ProtocolName, string> = {
  usual: "Usual",
  cutblur: "CutBlur's",
  eudc: "EU-DC's",
};

/** What a network has to beat. */
export const baselineOf = ({ scale }: Pick<Recipe, "scale">): string => (scale > 1 ? "Bicubic" : "Input");

/** "Photos", or "Photos 2" if that is taken. */
export function freeName(name: string, taken: { name: string }[]): string {
  const names = new Set(taken.map((thing) => thing.name));
  let free = name;
  for (let number = 2; names.has(free); number++) free = `${name} ${number}`;
  return free;
}
