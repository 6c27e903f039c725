// Our convolution kernels beside tfjs's own, each checked and timed on this device.
import * as tf from "@tensorflow/tfjs-core";
import type { Engine } from "./engine";
import { kernels } from "./kernels";
import { WebGpuEngine } from "./webgpu/engine";
import { convolutionProblem, type Pass } from "./webgpu/problems";
import { Specimen } from "./webgpu/specimen";

/** A convolution that keeps the picture's size. */
export interface KernelCase {
  pass: Pass;
  /** [n, h, w, channels]. */
  input: [number, number, number, number];
  outputs: number;
  kernel: number;
}

/** `milliseconds` is absent for a kernel that failed its check. */
export interface KernelTime {
  name: string;
  milliseconds?: number;
}

type Kernel = (a: tf.Tensor4D, b: tf.Tensor4D) => tf.Tensor;

const STOCK = "stock tfjs";

export const isStock = ({ name }: KernelTime): boolean => name.startsWith(STOCK);
export const passes: readonly Pass[] = ["forward", "inputGradient", "filterGradient"];

export const nameOfKernel = ({ pass, input: [n, h, w, channels], outputs, kernel }: KernelCase): string =>
  `${pass} ${kernel}×${kernel} ${channels}→${outputs} on ${n}×${h}×${w}`;

/** Stock tfjs, then each variant that the tuner would consider. On WebGPU all are replayed, so JavaScript costs none. */
export async function compareKernels(
  engine: Engine,
  given: KernelCase,
  signal?: AbortSignal,
): Promise<KernelTime[]> {
  const { pass, input, outputs, kernel } = given;
  const geometry = { kernel, stride: 1, padding: kernel >> 1, groups: 1 };
  const problem = convolutionProblem(pass, input, outputs, geometry);
  const entrants = new Map<string, Kernel>();
  // On WASM tfjs has no filter gradient.
  if (engine instanceof WebGpuEngine || pass !== "filterGradient") entrants.set(STOCK, stock(given));
  if (engine instanceof WebGpuEngine) {
    if (pass === "inputGradient") entrants.set(`${STOCK}, tiled`, stock(given, true));
    for (const variant of engine.tuner.candidates(problem))
      entrants.set(variant, (a, b) => problem.record(variant, a, b));
  } else {
    entrants.set("ours", (a, b) =>
      pass === "forward" ? kernels().convolve(a, b, geometry, {}, false)[0] : kernels()[pass](a, b, geometry),
    );
  }

  const specimen = new Specimen(engine, problem);
  const time = async (entrant: Kernel) => {
    const program = await engine.compile(() => specimen.solve(entrant));
    try {
      return (await specimen.isSolvedBy(program)) ? await specimen.milliseconds(program) : undefined;
    } finally {
      program.dispose();
    }
  };
  const times: KernelTime[] = [];
  try {
    for (const [name, entrant] of entrants) {
      // WASM never yields by itself, and a request to cancel arrives as a task.
      await new Promise((resolve) => setTimeout(resolve));
      signal?.throwIfAborted();
      times.push({ name, milliseconds: await time(entrant) });
    }
  } finally {
    specimen.dispose();
  }
  return times;
}

function stock({ pass, input, outputs, kernel }: KernelCase, tiled = false): Kernel {
  if (pass === "forward") return (x, filter) => tf.conv2d(x, filter, 1, "same");
  if (pass === "inputGradient") {
    return (dy, filter) => {
      if (tf.getBackend() === "webgpu") tf.env().set("WEBGPU_USE_NAIVE_CONV2D_TRANSPOSE", !tiled);
      return tf.conv2dTranspose(dy, filter, input, 1, "same");
    };
  }
  const filterShape = [kernel, kernel, input[3], outputs];
  const attributes = { strides: 1, pad: "same", dataFormat: "NHWC", filterShape };
  return (x, dy) => tf.engine().runKernel(tf.Conv2DBackpropFilter, { x, dy }, attributes) as tf.Tensor;
}

/** Ours are compared with the fastest of tfjs's. */
export function describeTimes(times: readonly KernelTime[]): string[] {
  const stockTime = Math.min(...times.filter(isStock).flatMap(({ milliseconds }) => milliseconds ?? []));
  return times.map((time) => {
    const { name, milliseconds } = time;
    if (milliseconds === undefined) return `  ${name.padEnd(22)}FAILED its check`;
    const compared = !isStock(time) && Number.isFinite(stockTime);
    const ratio = compared ? `${(stockTime / milliseconds).toFixed(1).padStart(7)}× as fast` : "";
    return `  ${name.padEnd(22)}${milliseconds.toFixed(2).padStart(9)} ms${ratio}`;
  });
}
