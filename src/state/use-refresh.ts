import { useEffect } from "react";
import { showFailure } from "./toasts";

/** Reads stored things when a view opens, and again whenever the user comes back from another tab. */
export function useRefresh(read: () => Promise<unknown>): void {
  useEffect(() => {
    const refresh = () => read().catch(showFailure);
    refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [read]);
}
