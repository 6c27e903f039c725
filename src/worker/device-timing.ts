// Estimates time the device, and so does a run as it tunes its kernels. Each would spoil the other's figures.
import pLimit from "p-limit";
import type { Engine } from "../compute/engine";
import { sharedEngine } from "./shared-engine";

const inTurn = pLimit(1);
let occupants = 0;

/** Makes one estimate at a time, and tells it whether the device is busy with training. */
export const estimating = <Result>(
  estimate: (engine: Engine, timing: { busy: boolean }) => Promise<Result>,
): Promise<Result> => inTurn(async () => estimate(await sharedEngine(), { busy: occupants > 0 }));

/** Trains once the estimates in hand are done. */
export async function occupying<Result>(train: () => Promise<Result>): Promise<Result> {
  await inTurn(() => occupants++);
  return train().finally(() => occupants--);
}
