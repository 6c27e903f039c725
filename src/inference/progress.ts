export interface WorkOptions {
  /** Stops the work between tiles; the call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** `done` rises from 0 to 1. */
  onProgress?(done: number): void;
}

/** A share of a job. It reports to the job's listener, and throws once the job is cancelled. */
export class Progress {
  constructor(
    private readonly options: WorkOptions,
    /** Aborts when the model is disposed of. */
    private readonly lifetime: AbortSignal,
    private readonly share = 1,
    private readonly job = { done: 0 },
  ) {
    this.throwIfCancelled();
  }

  portion(fraction: number): Progress {
    return new Progress(this.options, this.lifetime, this.share * fraction, this.job);
  }

  advance(fraction: number): void {
    this.job.done += this.share * fraction;
    this.options.onProgress?.(Math.min(1, this.job.done));
  }

  throwIfCancelled(): void {
    this.options.signal?.throwIfAborted();
    this.lifetime.throwIfAborted();
  }
}
