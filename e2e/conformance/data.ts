import { existsSync } from "node:fs";
import { resolve } from "node:path";

const root = process.env.SR_STUDIO_DATA;
if (!root || !existsSync(root)) {
  throw new Error("Set SR_STUDIO_DATA to the folder of reference data (see docs/architecture.md).");
}

/** A path inside the folder of public reference data, which the repository does not hold. */
export const dataPath = (...parts) => resolve(root, ...parts);
