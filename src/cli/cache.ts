import envPaths from "env-paths";
import type { ByteStore } from "../storage/byte-store";
import { diskBytes } from "../storage/disk-node";

/** For what can be worked out again, only slowly. */
export const userCache = (): ByteStore =>
  diskBytes(process.env.SR_STUDIO_CACHE ?? envPaths("sr-studio", { suffix: "" }).cache);
