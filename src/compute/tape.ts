// How our own operations join tfjs's gradient tape.
import * as tf from "@tensorflow/tfjs-core";

type Inputs = Record<string, tf.Tensor | undefined>;
type LazyGradients<Names extends PropertyKey> = Record<Names, () => tf.Tensor>;

interface TapeInternals {
  state: { gradientDepth: number };
  isTapeOn(): boolean;
  runKernelFunc(call: {
    inputs: Inputs;
    forwardFunc(backend: unknown, save: tf.GradSaveFunc): tf.Tensor;
    backwardsFunc(dy: tf.Tensor, saved: tf.Tensor[]): LazyGradients<string>;
  }): tf.Tensor;
}

const internals = () => tf.engine() as unknown as TapeInternals;

export const isTaping = (): boolean => internals().isTapeOn();

/** Unlike `isTaping`, also true inside a kernel. */
export const isTraining = (): boolean => internals().state.gradientDepth > 0;

/**
 * Like `tf.customGrad`, but a gradient is computed only for the inputs that need one, so a frozen filter
 * costs nothing. `backward` may use only the tensors that `forward` saved.
 */
export function differentiable<Given extends Inputs, T extends tf.Tensor>(
  inputs: Given,
  forward: (save: tf.GradSaveFunc) => T,
  backward: (dy: T, saved: T[]) => LazyGradients<keyof Given>,
): T {
  return internals().runKernelFunc({
    inputs: Object.fromEntries(Object.entries(inputs).filter(([, tensor]) => tensor)),
    forwardFunc: (_, save) => forward(save),
    backwardsFunc: (dy, saved) => backward(dy as T, saved as T[]),
  }) as T;
}
