import { say } from "./progress";
import { Interruption } from "./report";

/** Under `npm run`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MILLISECONDS = 1000;

/** From now on, Ctrl-C, SIGTERM and a closing terminal abort the signal instead of killing. Another Ctrl-C kills. */
export function catchInterruption(): AbortSignal {
  const controller = new AbortController();
  const hangUp = process.stderr.isTTY ? (["SIGHUP"] as const) : [];
  for (const name of ["SIGINT", "SIGTERM", ...hangUp] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) return;
      say("Stopping…");
      controller.abort(new Interruption(name));
      setTimeout(() => process.removeAllListeners("SIGINT"), ECHO_MILLISECONDS);
    });
  }
  return controller.signal;
}
