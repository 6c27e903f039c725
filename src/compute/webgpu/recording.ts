import * as tf from "@tensorflow/tfjs-core";
import { type Dispatch, MAX_COST_PER_DISPATCH, type Region, trafficCost } from "./dispatch";
import { MAX_SUMS_AT_ONCE, type RowSum, rowSumsShader } from "./shaders/row-sums";
import { assemble, assembleSlices, type Shader, type View } from "./shaders/shader";
import { NotingBackend } from "./stock-backend";

let current: Recording | undefined;

/** The recording of the program that is being traced. */
export function recording(): Recording {
  if (!current) throw new Error("Device arrays load and store only inside a program. Use engine.compile.");
  return current;
}

/** Calls `body`, and returns the dispatches that it asks for. Nothing runs. */
export function trace(body: () => void): Dispatch[] {
  current = new Recording();
  try {
    tf.tidy(() => void body());
    return current.finish();
  } finally {
    current = undefined;
  }
}

export class Recording {
  private readonly dispatches: Dispatch[] = [];
  private readonly backend = NotingBackend.install((dispatch) => this.add(dispatch));
  private waitingSums: RowSum[] = [];

  /** A tensor for a kernel to write. */
  blank<T extends tf.Tensor>(shape: readonly number[]): T {
    return this.backend.tensorOn(shape);
  }

  /** A tensor that is a part of a device array. `offset` is in floats, and aligned. */
  window<T extends tf.Tensor>(buffer: GPUBuffer, shape: readonly number[], offset: number): T {
    const size = 4 * tf.util.sizeFromShape([...shape]);
    return this.backend.tensorOn(shape, { size, home: { buffer, offset: 4 * offset } });
  }

  /** Sees the values of `tensor` in another shape. */
  view(tensor: tf.Tensor, shape: readonly number[] = tensor.shape): View {
    return { region: this.backend.regionOf(tensor), shape };
  }

  launch(shader: Shader, isCopy = false): void {
    const whole = assemble(shader);
    const cost = trafficCost(whole.bindings) + (shader.flops ?? 0);
    const slices = Math.ceil(cost / MAX_COST_PER_DISPATCH);
    for (const slice of slices > 1 ? assembleSlices(shader, slices) : [whole]) {
      this.add({ ...slice, name: shader.name, isCopy: isCopy && slices === 1, cost: cost / slices });
    }
  }

  /** Adds up the rows of `parts`, [groups, rows, columns]. Such sums are tiny, so several share a dispatch. */
  sumRows(parts: View, result: tf.Tensor): void {
    this.waitingSums.push({ parts, result: this.view(result, [parts.shape[0], parts.shape[2]]) });
    if (this.waitingSums.length === MAX_SUMS_AT_ONCE) this.launchWaitingSums();
  }

  finish(): Dispatch[] {
    this.launchWaitingSums();
    return this.dispatches;
  }

  private add(dispatch: Dispatch): void {
    const isAwaited = (region: Region) => this.waitingSums.some(({ result }) => result.region === region);
    if (dispatch.bindings.some(({ region }) => isAwaited(region))) this.launchWaitingSums();
    this.dispatches.push(dispatch);
  }

  private launchWaitingSums(): void {
    const sums = this.waitingSums;
    this.waitingSums = [];
    if (sums.length > 0) this.launch(rowSumsShader(sums));
  }
}
