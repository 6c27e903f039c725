// onnxruntime-web on our own ONNX export.
import { openDawn } from "../../../src/compute/dawn-node";
import { encodeOnnx } from "../../../src/weights/onnx";
import type { Job, Runner } from "../job";

export async function prepare({ backend, spec, generator, input }: Job): Promise<Runner> {
  if (backend === "webgpu") await openDawn().then(acceptSharedMemory);
  const ort = await (backend === "webgpu" ? import("onnxruntime-web/webgpu") : import("onnxruntime-web"));
  // As for tfjs, which has no threads in Node.
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = new URL(".", import.meta.resolve("onnxruntime-web/webgpu")).href;
  const session = await ort.InferenceSession.create(encodeOnnx({ spec, weights: generator.weights }), {
    executionProviders: [backend],
    graphOptimizationLevel: "all",
    logSeverityLevel: 3,
  });
  const [, height, width] = input.shape;
  const planes = new ort.Tensor(transposed(input.values, 3), [1, 3, height, width]);
  return {
    async run() {
      const { data } = (await session.run({ input: planes })).output;
      return transposed(data as Float32Array, data.length / 3);
    },
  };
}

/** Browsers upload from shared memory, which onnxruntime's heap is, but Dawn for Node does not. */
function acceptSharedMemory(): void {
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data: Uint8Array, ...range) {
    const own = data.buffer instanceof SharedArrayBuffer ? data.slice() : data;
    return writeBuffer.call(this, buffer, offset, own, ...range);
  };
}

function transposed(matrix: Float32Array, columns: number): Float32Array {
  const rows = matrix.length / columns;
  return matrix.map((_, index) => matrix[(index % rows) * columns + Math.floor(index / rows)]);
}
