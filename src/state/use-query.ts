import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "./toasts";

export interface Query<Value> {
  /** The latest answer. It stays while the next one loads, so that pictures do not flicker. */
  value?: Value;
  error?: string;
  loading: boolean;
}

/** Runs `load` whenever `request` changes by value, and aborts the one before. Undefined asks nothing. */
export function useQuery<Request, Value>(
  request: Request | undefined,
  load: (request: Request, options: { signal: AbortSignal }) => Promise<Value>,
  delayMilliseconds = 0,
): Query<Value> {
  const key = JSON.stringify(request);
  const [answer, setAnswer] = useState<{ key?: string; value?: Value; error?: string }>({});
  const ask = useEffectEvent((signal: AbortSignal) => load(request as Request, { signal }));
  const isAnswered = useEffectEvent(() => answer.key === key && answer.error === undefined);

  useEffect(() => {
    if (key === undefined || isAnswered()) return;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(async () => {
      const result = await ask(signal).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!signal.aborted) setAnswer({ key, ...result });
    }, delayMilliseconds);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key, delayMilliseconds]);

  if (key === undefined) return { loading: false };
  const loading = answer.key !== key;
  return { value: answer.value, error: loading ? undefined : answer.error, loading };
}
