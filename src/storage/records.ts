// Small values as versioned JSON, and folders that each hold one thing under a fresh id.

import { z } from "zod";
import { refuseNewer } from "../recipe/parse";
import { type ByteStore, type Entry, whileClaimed, within } from "./byte-store";

const RECORD_VERSION = 1;
const envelope = z.looseObject({ version: z.int() });
export const SUMMARY = "summary.json";

/** JSON has no infinity, and a PSNR may be infinite. */
const INFINITY = { $infinity: true };

export function record(key: string, value: unknown): Entry {
  const text = JSON.stringify({ version: RECORD_VERSION, value }, (_, part) =>
    part === Number.POSITIVE_INFINITY ? INFINITY : part,
  );
  return [key, new TextEncoder().encode(text)];
}

export class DamagedRecordError extends Error {}

export async function readRecord<Value>(store: ByteStore, key: string): Promise<Value | undefined> {
  const bytes = await store.get(key);
  if (!bytes) return undefined;
  let stored: z.infer<typeof envelope>;
  try {
    const revive = (_: string, part?: typeof INFINITY) => (part?.$infinity ? Number.POSITIVE_INFINITY : part);
    stored = envelope.parse(JSON.parse(new TextDecoder().decode(bytes), revive));
  } catch (cause) {
    throw new DamagedRecordError(`The stored ${key} is damaged. Restore it from a copy, or delete it.`, {
      cause,
    });
  }
  refuseNewer(`stored ${key}`, stored, RECORD_VERSION);
  return stored.value as Value;
}

/** Begins with the time, so that ids sort from old to new. */
export function newId(): string {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return `${Date.now()}-${random.toString(36)}`;
}

const createdAt = (id: string): number => Number.parseInt(id, 10);

/** `created` is in milliseconds since 1970. */
export type Listed<Summary> = Summary & { id: string; created: number };

/** Things of one kind, a folder each. A thing exists once its summary does, and listing reads only that. */
export class Collection<Summary extends { name: string }> {
  constructor(
    protected readonly store: ByteStore,
    protected readonly thing: string,
  ) {}

  /** The newest first. */
  async list(): Promise<Listed<Summary>[]> {
    const ids = (await this.store.list("")).sort().reverse();
    const summaries = await Promise.all(ids.map((id) => readRecord<Summary>(this.folder(id), SUMMARY)));
    return ids.flatMap((id, index) =>
      summaries[index] ? { ...summaries[index], id, created: createdAt(id) } : [],
    );
  }

  async summary(id: string): Promise<Listed<Summary>> {
    return { ...this.found(await readRecord<Summary>(this.folder(id), SUMMARY)), id, created: createdAt(id) };
  }

  async hasWriter(id: string): Promise<boolean> {
    return (await this.store.isLocked?.(id)) ?? false;
  }

  rename(id: string, name: string): Promise<void> {
    const folder = this.folder(id);
    return whileClaimed(folder, this.thing, async () => {
      const summary = this.found(await readRecord<Summary>(folder, SUMMARY));
      await folder.put([record(SUMMARY, { ...summary, name })]);
    });
  }

  /** Throws `InUseError` while another tab or process writes to it. */
  remove(id: string): Promise<void> {
    const folder = this.folder(id);
    return whileClaimed(folder, this.thing, async () => {
      await folder.remove(SUMMARY);
      await folder.remove("");
    });
  }

  protected folder(id: string): ByteStore {
    return within(this.store, id);
  }

  protected found<Value>(value: Value | undefined): Value {
    if (value === undefined)
      throw new Error(`That ${this.thing} is no longer stored. It may have been deleted in another tab.`);
    return value;
  }
}
