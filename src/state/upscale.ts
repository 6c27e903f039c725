// The Upscale screen's work: one job at a time, each a batch of pictures or the making of a zip.

import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { Codec } from "../worker/codec.worker";
import type { Activity, PickedFile } from "../worker/task";
import { showInTabTitle, stayAwake } from "./long-work";
import { throughCrashes } from "./recovery";
import { saveFile } from "./save-file";
import { isCancellation, messageOf } from "./toasts";
import {
  addItems,
  changeItem,
  type Item,
  type Pictures,
  pinItem,
  select,
  showInput,
  showOutput,
  useUpscaleList,
} from "./upscale-list";
import { giveSameFile, giveSamePixels, type UpscaleSettings, useUpscaleSettings } from "./upscale-settings";
import { withCodec } from "./with-codec";
import { connect, WorkerLostError } from "./worker-client";

const worker = connect("upscale", "compute");

/** Such a file is read in a worker of its own, so that the memory this takes is free again for its result. */
const LARGE_FILE_BYTES = 500_000;

export const mapUncertainty = worker.mapUncertainty;

export interface JobProgress extends Activity {
  /** The item in hand. */
  id?: number;
  secondsLeft?: number;
}

/** `progress` is set while a job runs. `error` is what stopped the whole of the last one. */
export const useUpscaleJob = create<{ progress?: JobProgress; error?: string }>(() => ({}));

let job = { controller: new AbortController(), ended: Promise.resolve() };

export const cancelJob = (): void => job.controller.abort();

type Report = (progress: JobProgress) => void;

/** Cancels the job before it, and starts once that has let go of the worker. */
function startJob(activity: string, work: (signal: AbortSignal, report: Report) => Promise<void>): void {
  cancelJob();
  const controller = new AbortController();
  const { signal } = controller;
  const report: Report = (progress) => {
    if (signal.aborted) return;
    useUpscaleJob.setState({ progress, error: undefined });
    if (progress.total > 0) showInTabTitle(`${Math.floor((100 * progress.done) / progress.total)}%`);
  };
  const end = (error?: string) => {
    if (job.controller === controller) useUpscaleJob.setState({ error }, true);
  };
  report({ activity, done: 0, total: 0 });
  const ended = job.ended
    .then(() => stayAwake(() => work(signal, report)))
    .then(
      () => end(),
      (error) => end(isCancellation(error) ? undefined : messageOf(error)),
    );
  job = { controller, ended };
}

/** The items that these settings have not been tried on. */
export const pendingOf = (items: Item[], settings: UpscaleSettings): Item[] =>
  items.filter(({ tried }) => !tried || !giveSameFile(tried, settings));

/** One picture starts at once, unless a job runs. Several wait, as the user may want other settings first. */
export function receivePictures(files: PickedFile[]): void {
  const added = addItems(files);
  if (added.length === 0) return;
  if (added.length > 1 || useUpscaleJob.getState().progress) pinItem(added[0]);
  else {
    select(added[0].id);
    upscale(added);
  }
}

// A lone picture follows the settings. A batch's results are only replaced on request.
useUpscaleSettings.subscribe(() => {
  const { items } = useUpscaleList.getState();
  if (items.length === 1) upscale(items);
});

export function upscale(items: Item[]): void {
  const settings = useUpscaleSettings.getState();
  useUpscaleList.setState({ pinned: false });
  startJob("Loading the model", async (signal, report) => {
    const started = performance.now();
    let index = 0;
    const step = (verb: string, share: number) => {
      const { id, file } = items[index];
      const [done, total] = [index + share, items.length];
      const secondsLeft = done > 0 ? ((performance.now() - started) / 1000) * (total / done - 1) : 0;
      const place = total > 1 ? ` (${index + 1} of ${total})` : "";
      report({ id, activity: `${verb} ${file.name}${place}`, done, total, secondsLeft });
    };
    const upscaleRest = async (onDone: () => void) => {
      const model = await worker.openBatch(settings.model, { signal });
      await withCodec(signal, async (codec) => {
        for (; index < items.length; index++) {
          await attempt(items[index], { settings, model, codec, signal, step });
          onDone();
        }
      });
    };
    await throughCrashes(upscaleRest, signal).finally(() => worker.closeBatch());
  });
}

interface Batch {
  settings: UpscaleSettings;
  model: { name: string; scale: number };
  codec: Remote<Codec>;
  signal: AbortSignal;
  step(verb: string, share: number): void;
}

/** A failure that is the picture's own stays with its item, and the batch goes on. */
async function attempt(item: Item, batch: Batch): Promise<void> {
  const { settings, codec, signal, step } = batch;
  try {
    const { picture, making } = keptOutput(item, settings) ?? (await enlarge(item, batch));
    step("Encoding", 1);
    const file = await codec.write(picture, { ...settings, input: item.path, scale: making.scale });
    changeItem(item.id, { tried: settings, error: undefined, result: { ...file, making } });
  } catch (error) {
    if (signal.aborted || error instanceof WorkerLostError) throw error;
    changeItem(item.id, { tried: settings, error: messageOf(error) });
  }
}

/** Where only the format has changed, the pixels in view need no second pass. */
function keptOutput({ id, tried }: Item, settings: UpscaleSettings): Pictures["output"] {
  const { view } = useUpscaleList.getState();
  const output = view?.id === id ? view.output : undefined;
  const isAskedAgain = tried && giveSameFile(tried, settings);
  return output?.exact && giveSamePixels(output.making.settings, settings) && !isAskedAgain
    ? output
    : undefined;
}

async function enlarge({ id, file }: Item, { settings, model, codec, signal, step }: Batch) {
  step("Reading", 0);
  const input = await (file.size > LARGE_FILE_BYTES
    ? withCodec(signal, (own) => own.read(file))
    : codec.read(file));
  await showInput({ id, input });

  step("Upscaling", 0);
  const started = performance.now();
  const { picture, ...skipping } = await worker.enlarge(
    { picture: input, mode: settings.mode, format: settings.format },
    { signal, onEvent: (share) => step("Upscaling", share) },
  );
  signal.throwIfAborted();
  const seconds = (performance.now() - started) / 1000;
  const making = { ...skipping, settings, modelName: model.name, scale: model.scale, seconds };
  const output = { picture, making, exact: true };
  await showOutput({ id, input, output });
  return output;
}

/** Results live only in this tab, so it asks before leaving more work behind than a moment would redo. */
const downloaded = new WeakSet<Blob>();
const SECONDS_WORTH_KEEPING = 10;
addEventListener("beforeunload", (event) => {
  const seconds = useUpscaleList
    .getState()
    .items.reduce(
      (sum, { result }) => sum + (result && !downloaded.has(result.blob) ? result.making.seconds : 0),
      0,
    );
  if (seconds > SECONDS_WORTH_KEEPING) event.preventDefault();
});

export function downloadResult({ result }: Item): void {
  if (!result) return;
  saveFile(result.path.slice(result.path.lastIndexOf("/") + 1), result.blob);
  downloaded.add(result.blob);
}

export function downloadZip(items: Item[]): void {
  const files = items.flatMap(({ result }) => (result ? { path: result.path, blob: result.blob } : []));
  const activity = "Making the zip";
  startJob(activity, async (signal, report) => {
    const onFile = proxy((done: number) => report({ activity, done, total: files.length }));
    saveFile("upscaled.zip", await withCodec(signal, (codec) => codec.zip(files, onFile)));
    for (const { blob } of files) downloaded.add(blob);
  });
}
