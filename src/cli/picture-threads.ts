import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import type { SourceFile } from "../datasets/dataset";
import { type PictureWork, pictureWork, spreadWork } from "../datasets/picture-work";

/** Below both, decoding everything takes about as long as starting the codec in each thread. */
const WORTH_THREADS = { bytes: 24e6, files: 500 };
/** Each holds its own codec and a decoded picture. */
const MOST_THREADS = 4;

let threads: PictureWork | undefined;

/** Where to decode these files: on threads that all datasets share or, for a small job, right here. */
export function pictureWorkFor(files: SourceFile[]): PictureWork {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes >= WORTH_THREADS.bytes || files.length >= WORTH_THREADS.files) {
    threads ??= spreadWork(
      Array.from({ length: Math.min(MOST_THREADS, availableParallelism()) }, startThread),
    );
  }
  return threads ?? pictureWork;
}

// Without workerData, the TIFF library throws as it loads in a thread.
const startThread = (): PictureWork =>
  wrap<PictureWork>(
    nodeEndpoint(new Worker(new URL("picture-thread.js", import.meta.url), { workerData: {} })),
  );
