// Empty stores for tests. Web Locks and quotas need a real browser: see e2e/studio/storage.spec.ts.

import "fake-indexeddb/auto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { ByteStore } from "../storage/byte-store";
import { diskBytes } from "../storage/disk-node";
import { indexedDbBytes } from "../storage/indexed-db";

/** An empty folder that lasts until the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sr-studio-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const emptyDisk = (): ByteStore => diskBytes(scratchFolder());

export function emptyIndexedDb(): ByteStore {
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("navigator", {});
  return indexedDbBytes();
}

export const byteStores = [
  ["disk", emptyDisk],
  ["IndexedDB", emptyIndexedDb],
] as const;
