// The pictures on the Upscale screen, what has been made of each, and the one that is in view.

import { create } from "zustand";
import { type PackedPicture, unpack } from "../image/packed";
import type { Picture } from "../image/picture";
import type { ResultFile } from "../worker/codec.worker";
import type { PickedFile } from "../worker/task";
import type { Enlarged } from "../worker/upscale-api";
import { messageOf } from "./toasts";
import type { UpscaleSettings } from "./upscale-settings";
import { withCodec } from "./with-codec";

/** How a result was made. */
export interface Making extends Omit<Enlarged, "picture"> {
  settings: UpscaleSettings;
  modelName: string;
  scale: number;
  seconds: number;
}

export interface Item extends PickedFile {
  id: number;
  /** The settings of the latest attempt that ran to its end, and why it failed if it did. */
  tried?: UpscaleSettings;
  error?: string;
  /** The latest success. A failure or a cancelling leaves it as it is. */
  result?: ResultFile & { making: Making };
}

/** An item's pictures. Only those of the item in view are kept unencoded. */
export interface Pictures {
  id: number;
  input: PackedPicture;
  /** `exact` unless it was read back from the result's file. */
  output?: { picture: PackedPicture; making: Making; exact: boolean };
}

export interface View extends Pictures {
  before: Picture;
  after?: Picture;
}

interface UpscaleList {
  items: Item[];
  selected?: number;
  /** Set once the user picks an item. Until then the view follows a batch. */
  pinned?: boolean;
  view?: View;
  viewError?: string;
}

export const useUpscaleList = create<UpscaleList>(() => ({ items: [] }));

let itemCount = 0;
let viewing = new AbortController();

/** What a file manager hides: `.DS_Store`, `._photo.jpg`, `.git/…`, `Thumbs.db`, `desktop.ini`. */
const HIDDEN = /\/(\.|thumbs\.db$|desktop\.ini$)/i;

export function addItems(files: PickedFile[]): Item[] {
  const added = files.filter(({ path }) => !HIDDEN.test(path)).map((file) => ({ ...file, id: itemCount++ }));
  useUpscaleList.setState(({ items }) => ({ items: [...items, ...added] }));
  return added;
}

export function changeItem(id: number, changes: Partial<Item>): void {
  useUpscaleList.setState(({ items }) => ({
    items: items.map((item) => (item.id === id ? { ...item, ...changes } : item)),
  }));
}

export function clearItems(): void {
  viewing.abort();
  useUpscaleList.setState({ items: [] }, true);
}

/** Gives the signal that aborts when another item is selected. */
export function select(id: number): AbortSignal {
  viewing.abort();
  viewing = new AbortController();
  useUpscaleList.setState({ selected: id, viewError: undefined });
  return viewing.signal;
}

async function show(id: number, load: (signal: AbortSignal) => Pictures | Promise<Pictures>): Promise<void> {
  const signal = select(id);
  try {
    const pictures = await load(signal);
    const before = await unpack(pictures.input);
    const after = pictures.output && (await unpack(pictures.output.picture));
    if (!signal.aborted) useUpscaleList.setState({ view: { ...pictures, before, after } });
  } catch (error) {
    if (!signal.aborted) useUpscaleList.setState({ view: undefined, viewError: messageOf(error) });
  }
}

/** Gives the user something to look at meanwhile, unless an earlier result does. */
export async function showInput(pictures: Pictures): Promise<void> {
  const { selected, view } = useUpscaleList.getState();
  if (selected === pictures.id && view?.id !== selected) await show(selected, () => pictures);
}

export async function showOutput(pictures: Pictures): Promise<void> {
  const { selected, pinned } = useUpscaleList.getState();
  if (!pinned || selected === pictures.id) await show(pictures.id, () => pictures);
}

/** Shows an item from its files, and keeps it in view while a batch goes on. */
export function pinItem({ id, file, result }: Item): void {
  useUpscaleList.setState({ pinned: true });
  if (useUpscaleList.getState().view?.id === id) return void select(id);
  show(id, (signal) =>
    withCodec(signal, async (codec) => ({
      id,
      input: await codec.read(file),
      output: result && { picture: await codec.read(result.blob), making: result.making, exact: false },
    })),
  );
}
