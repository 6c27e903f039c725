import { type Remote, wrap } from "comlink";
import type { Codec } from "../worker/codec.worker";

/** Lends `work` a codec in a worker of its own, which ends with the work or at once when `signal` aborts. */
export function withCodec<Result>(
  signal: AbortSignal,
  work: (codec: Remote<Codec>) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("../worker/codec.worker.ts", import.meta.url), { type: "module" });
  const listening = new AbortController();
  return new Promise<Result>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { signal: listening.signal });
    worker.onerror = (event) => {
      event.preventDefault();
      reject(
        new Error(`The picture codec crashed (${event.message ?? "its script did not load"}). Try again.`),
      );
    };
    work(wrap<Codec>(worker)).then(resolve, reject);
  }).finally(() => {
    listening.abort();
    worker.terminate();
  });
}
