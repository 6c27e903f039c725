import { wrap } from "comlink";
import { type PictureWork, spreadWork } from "../datasets/picture-work";

/** Each worker has a codec heap of its own, so more of them would cost more memory than they save time. */
const MAX_WORKERS = 4;
/** A codec's heap never shrinks, so workers that have nothing to do are ended. */
const IDLE_MILLISECONDS = 5000;

/** A worker that starts on demand. An uncaught error in it reaches the page as a crash of this one. */
function pictureWorker(): PictureWork {
  let worker: { thread: Worker; work: PictureWork } | undefined;
  let inHand = 0;
  let idle: ReturnType<typeof setTimeout> | undefined;

  function start() {
    const thread = new Worker(new URL("./picture.worker.ts", import.meta.url), { type: "module" });
    thread.onerror = ({ message }) => reportError(new Error(message ?? "A decoding worker did not load."));
    return { thread, work: wrap<PictureWork>(thread) as PictureWork };
  }

  function end() {
    worker?.thread.terminate();
    worker = undefined;
  }

  async function run<Result>(call: (work: PictureWork) => Promise<Result>): Promise<Result> {
    clearTimeout(idle);
    worker ??= start();
    inHand++;
    try {
      return await call(worker.work);
    } finally {
      if (--inHand === 0) idle = setTimeout(end, IDLE_MILLISECONDS);
    }
  }

  return {
    check: (...values) => run((work) => work.check(...values)),
    makePair: (job) => run((work) => work.makePair(job)),
    cutTiles: (job) => run((work) => work.cutTiles(job)),
  };
}

/** Decodes off this thread, so that a step never waits behind a picture. */
export const pictureWorkers: PictureWork = spreadWork(
  Array.from({ length: Math.min(MAX_WORKERS, navigator.hardwareConcurrency) }, pictureWorker),
);
