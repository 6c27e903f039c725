// The service worker keeps a whole version of the studio. A newer one is never hurried: the browser starts it
// once the last tab has closed, so a run never loses its page or the files that it has yet to load.

import { notify } from "./toasts";

/** The first screen and the first click come before the download of everything else. */
const INSTALL_AFTER_MILLISECONDS = 3000;

export async function workOffline(): Promise<void> {
  const { serviceWorker } = navigator;
  if (!serviceWorker) return; // Plain HTTP.
  // Refused in some private windows, and when there is no network. The studio works without it.
  setTimeout(() => serviceWorker.register("sw.js").catch(() => {}), INSTALL_AFTER_MILLISECONDS);

  const registration = await serviceWorker.ready;
  function watchForUpdate() {
    registration.installing?.addEventListener("statechange", watchForUpdate, { once: true });
    if (registration.waiting)
      notify("A new version is ready. It starts after you close every tab of the studio.");
  }
  watchForUpdate();
  registration.addEventListener("updatefound", watchForUpdate);
}
