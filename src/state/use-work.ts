import { useState } from "react";
import type { Activity } from "../worker/task";
import { throughCrashes } from "./recovery";
import { type Query, useQuery } from "./use-query";
import type { CallOptions } from "./worker-client";

export interface Work<Value> extends Query<Value> {
  progress?: Activity;
  cancelled: boolean;
  cancel(): void;
  resume(): void;
}

/** A query that reports its progress, outlasts a crash and can be cancelled. Another request starts it again. */
export function useWork<Request, Value>(
  request: Request | undefined,
  work: (request: Request, options: CallOptions<Activity>) => Promise<Value>,
  delayMilliseconds?: number,
): Work<Value> {
  const key = JSON.stringify(request);
  const [cancelledKey, setCancelledKey] = useState<string>();
  const [latest, setLatest] = useState<{ key: string; progress: Activity }>();
  const cancelled = key !== undefined && cancelledKey === key;
  const query = useQuery(
    cancelled ? undefined : request,
    (asked, { signal }) =>
      throughCrashes(
        () => work(asked, { signal, onEvent: (progress) => setLatest({ key, progress }) }),
        signal,
      ),
    delayMilliseconds,
  );
  return {
    ...query,
    progress: latest?.key === key ? latest?.progress : undefined,
    cancelled,
    cancel: () => setCancelledKey(key),
    resume: () => setCancelledKey(undefined),
  };
}
