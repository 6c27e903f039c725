import { findEngineAgain } from "./engine";
import { notify } from "./toasts";
import { WorkerLostError } from "./worker-client";

/** The worker may be lost this often with nothing saved between. More would be a loop. */
const MAX_RECOVERIES = 4;
/** For the dead worker's lock to go. It grows with each try. */
const RECOVERY_MILLISECONDS = 1000;

/**
 * Calls `work` again whenever its worker or GPU is lost. `work` calls `onSaved` whenever it gets further.
 * Undefined if `signal` ends it between two tries.
 */
export async function throughCrashes<Result>(
  work: (onSaved: () => void) => Promise<Result>,
  signal: AbortSignal,
  onRestart?: () => void,
): Promise<Result | undefined> {
  let recoveries = 0;
  while (!signal.aborted) {
    try {
      return await work(() => {
        recoveries = 0;
      });
    } catch (error) {
      const lost = error instanceof WorkerLostError;
      const stillLocked = recoveries > 0 && (error as Error).name === "InUseError";
      if (!(lost || stillLocked) || ++recoveries > MAX_RECOVERIES) throw error;
      if (lost) notify(`${error.message} The work goes on by itself from what was saved.`, "warning");
      onRestart?.();
      await new Promise((resolve) => setTimeout(resolve, recoveries * RECOVERY_MILLISECONDS));
      await findEngineAgain(signal);
    }
  }
}
