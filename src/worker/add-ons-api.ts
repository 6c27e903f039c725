import { type AddOn, type AddOnId, addOnOf, addOns, identifyAddOn } from "../metrics/add-ons";
import { store } from "./shared-store";
import type { Activity, Task } from "./task";

export type ListedAddOn = AddOn & { kept: boolean };

const MAX_ADD_ON_BYTES = 1.1 * Math.max(...addOns.map(({ bytes }) => bytes));

export async function list(): Promise<ListedAddOn[]> {
  const kept = await store.addOns.list();
  return addOns.map((addOn) => ({ ...addOn, kept: kept.includes(addOn.id) }));
}

/** Keeps the file if it is an add-on, and says which. A file that cannot be read as weights is none. */
export async function keep({ file }: { file: File }): Promise<AddOn | undefined> {
  if (file.size > MAX_ADD_ON_BYTES) return undefined;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const id = await identifyAddOn(file.name, bytes).catch(() => undefined);
  if (!id) return undefined;
  await store.addOns.add(id, bytes);
  return addOnOf(id);
}

/** The studio's only request to another host. Progress counts bytes. */
export async function download({ id }: { id: AddOnId }, task: Task<Activity>): Promise<void> {
  const addOn = addOnOf(id);
  const [name] = addOn.fileNames;
  const failure = (what: string, cause?: unknown) =>
    new Error(`${new URL(addOn.url).host} ${what}. Save ${name} by its link, then drop it on this page.`, {
      cause,
    });
  const bytes = await fetchBytes(addOn, task).catch((cause) => {
    task.signal.throwIfAborted();
    throw failure("did not hand the file to this page", cause);
  });
  if ((await identifyAddOn(name, bytes)) !== id) throw failure("sent another file");
  await store.addOns.add(id, bytes);
}

async function fetchBytes(
  { url, title, bytes }: AddOn,
  { signal, emit }: Task<Activity>,
): Promise<Uint8Array> {
  const response = await fetch(url, { signal, credentials: "omit", referrerPolicy: "no-referrer" });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      done += chunk.length;
      emit({ activity: `Fetching ${title}`, done, total: Math.max(done, bytes) });
      next.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}

export const remove = ({ id }: { id: AddOnId }): Promise<void> => store.addOns.remove(id);
