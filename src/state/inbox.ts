import { useEffect } from "react";
import { create } from "zustand";
import type { PickedFile } from "../worker/task";
import { navigate, type ScreenName, useRoute } from "./route";

const useInbox = create<Partial<Record<ScreenName, PickedFile[]>>>(() => ({}));

/** Opens a screen and leaves files for it. They wait until its code has loaded. */
export function deliver(screen: ScreenName, files: PickedFile[]): void {
  useInbox.setState({ [screen]: files });
  if (useRoute.getState().screen !== screen) navigate(screen);
}

/** How a screen takes the files that were dropped or pasted for it. Each delivery comes once. */
export function useDeliveries(screen: ScreenName, receive: (files: PickedFile[]) => void): void {
  const files = useInbox((inbox) => inbox[screen]);
  useEffect(() => {
    if (!files || useInbox.getState()[screen] !== files) return;
    useInbox.setState({ [screen]: undefined });
    receive(files);
  }, [screen, files, receive]);
}
