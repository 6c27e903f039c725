// The service worker keeps a whole version of the studio. A newer one waits, and takes over only at the start
// of a page that is the studio's one tab: no work is in hand then, and no other tab needs the old files.

import { notify } from "./toasts";

const TAB_LOCK = "sr-studio-tab";
/** The first screen and the first click come before the download of everything else. */
const INSTALL_AFTER_MILLISECONDS = 3000;

async function isOnlyTab(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.filter(({ name }) => name === TAB_LOCK).length === 1;
}

const announceUpdate = () =>
  notify("A new version is ready. It starts when you reload with no other studio tab open.");

export async function workOffline(): Promise<void> {
  const { serviceWorker } = navigator;
  if (!serviceWorker) return; // Plain HTTP.
  await new Promise((held) =>
    navigator.locks.request(TAB_LOCK, { mode: "shared" }, () => new Promise(() => held(true))),
  );

  const installed = await serviceWorker.getRegistration();
  if (installed?.waiting && (await isOnlyTab())) {
    serviceWorker.addEventListener("controllerchange", () => location.reload());
    return installed.waiting.postMessage({ type: "SKIP_WAITING" });
  }
  if (installed?.waiting) announceUpdate();

  // Refused in some private windows, and when there is no network. The studio works without it.
  setTimeout(() => serviceWorker.register("sw.js").catch(() => {}), INSTALL_AFTER_MILLISECONDS);
  const registration = await serviceWorker.ready;
  const watch = () =>
    registration.installing?.addEventListener("statechange", ({ target }) => {
      if (target === registration.waiting) announceUpdate();
    });
  watch();
  registration.addEventListener("updatefound", watch);
}
