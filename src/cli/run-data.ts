// The pictures that a run or a study trains and validates on.
import { resolve } from "node:path";
import type { RunData } from "../training/run-types";
import type { DataFlags } from "./flags";
import { openData } from "./open-data";

export async function openRunData({ data, val, layout }: DataFlags, scale?: number): Promise<RunData> {
  if (!data) throw new Error("There is nothing to train on. Give a folder or zip of pictures as --data.");
  const train = await openData(data, { scale, layout });
  return { train, validation: val === false ? "none" : val && (await openData(val, { scale })) };
}

/** The same flags, good from any working directory. */
export function anchored({ data, val, layout, assets }: DataFlags): DataFlags {
  const whole = (paths: string[]) => paths.map((path) => resolve(path));
  return { data: data && whole(data), val: val && whole(val), layout, assets: assets && resolve(assets) };
}
