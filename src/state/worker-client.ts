import { proxy, wrap } from "comlink";
import type { Api, ApiName } from "../worker/apis";
import type { Call, Host } from "../worker/studio.worker";
import type { Task } from "../worker/task";

export interface CallOptions<Event> {
  signal?: AbortSignal;
  onEvent?(event: Event): void;
}

type Client<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (
    request: infer Request,
    task: infer Given,
  ) => infer Result
    ? (
        // biome-ignore lint/suspicious/noConfusingVoidType: a `void` parameter is one that callers may leave out.
        request: unknown extends Request ? void : Request,
        options?: CallOptions<Given extends Task<infer Event> ? Event : never>,
      ) => Promise<Awaited<Result>>
    : never;
};

/** The worker, or its GPU device, is gone. The next call starts a new one. */
export class WorkerLostError extends Error {
  override name = "WorkerLostError";
}

/** One worker, started by its first call and replaced after a crash. */
class Lane {
  private current?: { worker: Worker; host: ReturnType<typeof wrap<Host>> };
  private readonly pending = new Map<number, (error: Error) => void>();
  private calls = 0;

  constructor(private readonly name: string) {}

  async call(call: Omit<Call, "id">, { signal, onEvent }: CallOptions<unknown> = {}): Promise<unknown> {
    signal?.throwIfAborted();
    this.current ??= this.start();
    const { host } = this.current;
    const id = this.calls++;
    const abort = () => host.abort(id);
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, reject);
        // A lost worker's last events may still be on their way.
        const listener = (event: unknown) => this.pending.has(id) && onEvent?.(event);
        host.call({ ...call, id }, onEvent && proxy(listener)).then(resolve, reject);
      });
    } catch (error) {
      if (error instanceof Error && error.name === "DeviceLostError") throw this.lose(error.message);
      throw error;
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  private start() {
    // The worker learns the page's `?backend=` from its name, as its own address belongs to the bundler.
    const worker = new Worker(new URL("../worker/studio.worker.ts", import.meta.url), {
      type: "module",
      name: `${this.name}${location.search}`,
    });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.lose(`The background worker crashed (${event.message ?? "its script did not load"}).`);
    });
    return { worker, host: wrap<Host>(worker) };
  }

  private lose(cause: string): WorkerLostError {
    const error = new WorkerLostError(cause);
    this.current?.worker.terminate();
    this.current = undefined;
    for (const reject of this.pending.values()) reject(error);
    return error;
  }
}

/** `compute` owns the engine. `library` never loads it, so lists and imports answer while a run trains. */
const lanes = { compute: new Lane("compute"), library: new Lane("library") };

/** A worker API as functions of `(request, { signal, onEvent })`. */
export function connect<Name extends ApiName>(api: Name, lane: keyof typeof lanes): Client<Api<Name>> {
  return new Proxy({} as Client<Api<Name>>, {
    get: (_, method: string) => (request: unknown, options?: CallOptions<unknown>) =>
      lanes[lane].call({ api, method, request }, options),
  });
}
