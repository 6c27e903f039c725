// Locks among the tabs and workers of one site. Each ends with its holder, however that ends.
import { deleteDB, openDB } from "idb";
import type { Release } from "./byte-store";

/** A request that waits behind another's blocked one is told nothing, so silence means that the lock is held. */
const SILENCE_MILLISECONDS = 2000;

/** Undefined while someone else holds the lock. Browsers offer Web Locks only on HTTPS and localhost. */
export const lockAcrossTabs = (name: string): Promise<Release | undefined> =>
  navigator.locks ? webLock(name) : connectionLock(name);

export const isLockedInAnyTab = async (name: string): Promise<boolean> =>
  (await navigator.locks?.query())?.held?.some((lock) => lock.name === name) ?? false;

function webLock(name: string): Promise<Release | undefined> {
  return new Promise((answer, fail) => {
    const held = navigator.locks.request(name, { ifAvailable: true }, (lock) => {
      if (!lock) return answer(undefined);
      return new Promise<void>((end) =>
        answer(async () => {
          end();
          await held;
        }),
      );
    });
    held.catch(fail);
  });
}

/** The holder keeps an empty database open, which blocks its deletion. Whoever creates it anew is the next. */
async function connectionLock(name: string): Promise<Release | undefined> {
  const deleted = await new Promise<boolean>((answer, fail) => {
    setTimeout(answer, SILENCE_MILLISECONDS, false);
    deleteDB(name, { blocked: () => answer(false) }).then(() => answer(true), fail);
  });
  if (!deleted) return undefined;
  let created = false;
  const connection = await openDB(name, 1, {
    upgrade() {
      created = true;
    },
  });
  if (created) return async () => connection.close();
  connection.close();
  return undefined;
}
