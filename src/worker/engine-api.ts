import type { EngineInfo } from "../compute/engine";
import { awaitAdapter } from "../compute/open-engine";
import type { Task } from "./task";

export { sharedBackend as describe } from "./shared-engine";

export const awaitReturn = (lost: EngineInfo, { signal }: Task): Promise<void> =>
  awaitAdapter(navigator.gpu, lost, signal);
