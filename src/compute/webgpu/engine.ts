import type { CompileOptions, Engine, EngineInfo, Program, TuningStore } from "../engine";
import { provideKernels } from "../kernels";
import { GpuArray } from "./array";
import { Device } from "./device";
import { webgpuKernels } from "./kernels";
import type { Problem } from "./problems";
import { link, requireBindable } from "./program";
import { trace } from "./recording";
import { Tuner } from "./tuner";

/** A program here is traced once through tfjs, and from then on replayed without it. */
export class WebGpuEngine implements Engine {
  private constructor(
    readonly info: EngineInfo,
    readonly device: Device,
    readonly tuner: Tuner,
  ) {}

  static async open(adapter: GPUAdapter, info: EngineInfo, tuning?: TuningStore): Promise<WebGpuEngine> {
    const device = await Device.open(adapter);
    return new WebGpuEngine(info, device, await Tuner.open(device, info.adapter, info.hardware, tuning));
  }

  allocate(length: number): GpuArray {
    return new GpuArray(this.device, length);
  }

  async compile(body: () => void, options: CompileOptions = {}): Promise<Program> {
    const { device, tuner } = this;
    const undecided: Problem[] = [];
    const choose = (problem: Problem) => {
      const variant = tuner.recall(problem, options.choices);
      if (!variant) undecided.push(problem);
      return variant ?? "direct/narrow";
    };
    provideKernels("webgpu", webgpuKernels(choose));
    const dispatches = trace(body);
    if (undecided.length === 0) return link(device, dispatches);

    requireBindable(device, dispatches);
    await tuner.tune(undecided, options.onTuning);
    return this.compile(body, options);
  }

  memory(): { tensors: number; bytes: number } {
    return this.device.memory;
  }

  dispose(): Promise<void> {
    return this.device.close();
  }
}
