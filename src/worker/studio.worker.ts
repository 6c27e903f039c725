import "./codec-file";
import { expose, type Remote, releaseProxy } from "comlink";
import { type ApiName, apis } from "./apis";
import type { Task } from "./task";

type ApiFunction = (request: unknown, task: Task<unknown>) => unknown;

export interface Call {
  id: number;
  api: ApiName;
  method: string;
  request: unknown;
}

const running = new Map<number, AbortController>();

const host = {
  async call({ id, api, method, request }: Call, listener?: (event: unknown) => void): Promise<unknown> {
    const remoteListener = listener as Remote<(event: unknown) => void> | undefined;
    const controller = new AbortController();
    running.set(id, controller);
    let delivery: Promise<void> | undefined;
    const emit = (event: unknown) => {
      if (running.has(id)) delivery = remoteListener?.(event);
    };
    try {
      const functions = (await apis[api]()) as object as Record<string, ApiFunction>;
      return await functions[method](request, { signal: controller.signal, emit });
    } finally {
      running.delete(id);
      // Events travel on a channel of their own, and the result must not overtake them.
      await delivery;
      remoteListener?.[releaseProxy]();
    }
  },

  abort(id: number): void {
    running.get(id)?.abort();
  },
};

export type Host = typeof host;

expose(host);
