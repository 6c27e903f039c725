import { create } from "zustand";
import type { Activity } from "../worker/task";

/** What the tab's title says of the work in hand, such as "42% · +1.20 dB". */
export const useLongWork = create<{ status?: string }>(() => ({}));

export const showInTabTitle = (status: string): void => useLongWork.setState({ status });

/** Keeps the screen on and the tab unfrozen until `work` ends, and asks before the tab closes. */
export async function stayAwake<Result>(work: () => Promise<Result>): Promise<Result> {
  const ended = new AbortController();
  const { signal } = ended;
  const whenEnded = new Promise((resolve) => signal.addEventListener("abort", resolve));

  // Chrome does not freeze a hidden tab that holds a Web Lock. Plain HTTP has neither kind of lock.
  navigator.locks?.request("sr-studio-awake", { mode: "shared" }, () => whenEnded);
  const keepScreenOn = () =>
    navigator.wakeLock?.request().then(
      (lock) => whenEnded.then(() => lock.release()),
      () => {}, // Refused while the tab is hidden or the battery is low. The work goes on regardless.
    );
  keepScreenOn();
  document.addEventListener("visibilitychange", keepScreenOn, { signal });
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal });

  try {
    return await work();
  } finally {
    ended.abort();
    useLongWork.setState({ status: undefined });
  }
}

export type Cancellable = Activity & { cancel(): void };

/** Has `show` keep up with work that the user may cancel: first `activity`, then its reports, then nothing. */
export async function showingProgress<Result>(
  activity: string,
  show: (progress?: Cancellable) => void,
  work: (options: { signal: AbortSignal; onEvent(progress: Activity): void }) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const onEvent = (progress: Activity) => show({ ...progress, cancel: () => controller.abort() });
  onEvent({ activity, done: 0, total: 0 });
  try {
    return await stayAwake(() => work({ signal: controller.signal, onEvent }));
  } finally {
    show(undefined);
  }
}
