/** A nap takes this share of the time waited so far, so a fast GPU hardly notices. */
const NAP_SHARE = 1 / 16;
const LONGEST_NAP_MILLISECONDS = 1;

let opened: Promise<GPU> | undefined;

/** WebGPU for Node, with the globals that a browser would have. */
export function openDawn(): Promise<GPU> {
  opened ??= load();
  return opened;
}

async function load(): Promise<GPU> {
  const { create, globals } = await import("webgpu");
  const gpu = create([]);
  Object.assign(globalThis, globals);
  // tfjs looks for `navigator.gpu`, and Node 20 has no `navigator`.
  globalThis.navigator ??= { userAgent: "Node.js" } as Navigator;
  Object.assign(navigator, { gpu });

  const waits = new Waits();
  waits.watch(GPUBuffer.prototype, "mapAsync");
  waits.watch(GPUQueue.prototype, "onSubmittedWorkDone");
  waits.watch(GPUDevice.prototype, "createComputePipelineAsync");
  return gpu;
}

/**
 * Dawn polls for a pending promise on every turn of the event loop, which keeps a whole core busy: the core
 * that a software adapter needs. So while any is pending, each turn ends in a short nap.
 */
class Waits {
  private readonly pillow = new Int32Array(new SharedArrayBuffer(4));
  private pending = 0;
  private lastChange = 0;
  private nextNap?: NodeJS.Immediate;

  watch<Name extends string>(prototype: Record<Name, (...given: never[]) => Promise<unknown>>, name: Name) {
    const original = prototype[name];
    const count = (change: number) => this.count(change);
    prototype[name] = function (this: unknown, ...given) {
      const result = original.apply(this, given);
      count(1);
      return result.finally(() => count(-1));
    };
  }

  private count(change: number): void {
    this.pending += change;
    this.lastChange = performance.now();
    clearImmediate(this.nextNap);
    if (this.pending > 0) this.nextNap = setImmediate(this.nap);
  }

  private readonly nap = (): void => {
    const waited = performance.now() - this.lastChange;
    Atomics.wait(this.pillow, 0, 0, Math.min(NAP_SHARE * waited, LONGEST_NAP_MILLISECONDS));
    this.nextNap = setImmediate(this.nap);
  };
}
