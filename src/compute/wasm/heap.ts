// Direct access to tensors in the WASM heap.
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";

const backend = () => tf.backend() as BackendWasm;

/** A view of the heap. The next allocation may grow the heap and empty the view, so allocate first. */
export const valuesOf = (tensor: tf.Tensor): Float32Array =>
  backend().typedArrayFromHeap(tensor) as Float32Array;

/** A tensor whose values the caller is about to write. */
export const blank = <T extends tf.Tensor>(shape: readonly number[]): T =>
  tf.engine().makeTensorFromTensorInfo(backend().makeOutput([...shape], "float32")) as T;
