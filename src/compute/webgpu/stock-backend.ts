// tfjs's WebGPU backend on a device that only takes notes. All reliance on that backend's internals is here.
import { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { type Dispatch, type Region, trafficCost } from "./dispatch";

/** `MatMulPackedProgram`. Left to choose, tfjs may take a kernel that adds atomically, in no fixed order. */
const PACKED_MATMUL = 3;

/** WebGPU's defaults, which every adapter has. */
const limits = {
  maxComputeWorkgroupsPerDimension: 65_535,
  maxComputeWorkgroupSizeX: 256,
  maxStorageBuffersPerShaderStage: 8,
};

class NotedBuffer implements Region {
  readonly mapState = "mapped";
  contents?: ArrayBuffer;

  constructor(readonly size: number) {}

  getMappedRange(): ArrayBuffer {
    this.contents = new ArrayBuffer(this.size);
    return this.contents;
  }

  unmap(): void {}
  destroy(): void {}
}

type Source = Pick<Dispatch, "name" | "code">;
type Entry = { resource: Region | { buffer: Region } };

function notingDevice(note: (dispatch: Dispatch) => void): GPUDevice {
  let source: Source;
  let entries: Entry[];
  const pass = {
    setPipeline(pipeline: { source: Source }) {
      source = pipeline.source;
    },
    setBindGroup(_: number, group: { entries: Entry[] }) {
      entries = group.entries;
    },
    dispatchWorkgroups(...workgroups: [number, number, number]) {
      // tfjs binds the result first, and writes to nothing else.
      const regions = entries.map(({ resource }) => ("buffer" in resource ? resource.buffer : resource));
      const bindings = regions.map((region, index) => ({ region, written: index === 0 }));
      note({ ...source, bindings, workgroups, cost: trafficCost(bindings) });
    },
    end() {},
  };
  const device = {
    limits,
    features: new Set(),
    queue: {
      writeBuffer(buffer: Region, _: number, contents: ArrayBuffer) {
        buffer.contents = contents;
      },
    },
    createBuffer: ({ size }: GPUBufferDescriptor) => new NotedBuffer(size),
    createShaderModule: ({ label, code }: GPUShaderModuleDescriptor) => ({ name: label, code }),
    createComputePipeline: ({ compute }: GPUComputePipelineDescriptor) => ({
      source: compute.module,
      getBindGroupLayout() {},
    }),
    createBindGroup: (descriptor: GPUBindGroupDescriptor) => descriptor,
    createCommandEncoder: () => ({ beginComputePass: () => pass }),
  };
  return device as unknown as GPUDevice;
}

export class NotingBackend extends WebGPUBackend {
  /** Becomes tfjs's current backend, and passes each dispatch of a stock kernel to `note`. */
  static install(note: (dispatch: Dispatch) => void): NotingBackend {
    tf.env().set("WEBGPU_CPU_FORWARD", false);
    tf.env().set("WEBGPU_MATMUL_PROGRAM_TYPE", PACKED_MATMUL);
    const backend = new NotingBackend(notingDevice(note));
    if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
    tf.registerBackend("webgpu", () => backend);
    // This takes effect at once, since the factory is not asynchronous.
    void tf.setBackend("webgpu");
    return backend;
  }

  /** Without submits tfjs never recycles a buffer, so every region is written once. */
  override submitQueue(): void {}

  regionOf({ dataId }: Pick<tf.TensorInfo, "dataId">): Region {
    this.uploadToGPU(dataId);
    return this.tensorMap.get(dataId).resource as Region;
  }

  /** A tensor on `region`, or on a new temporary. */
  tensorOn<T extends tf.Tensor>(shape: readonly number[], region?: Region): T {
    const info = this.makeTensorInfo([...shape], "float32");
    this.tensorMap.get(info.dataId).resource = region as GPUBuffer | undefined;
    return tf.engine().makeTensorFromTensorInfo(info) as T;
  }
}
