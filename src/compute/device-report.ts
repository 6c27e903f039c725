import { compareKernels, describeTimes, isStock, type KernelCase, nameOfKernel, passes } from "./comparison";
import type { Engine } from "./engine";

export interface ReportOptions {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** The body layers of Compact S and of EDSR. */
const WIDTHS = [24, 64];
const PATCH = 24;

/** The kernels' self-check and their speed beside stock tfjs on this device, as text. */
export async function reportOnDevice(
  engine: Engine,
  { signal, onProgress }: ReportOptions = {},
): Promise<string> {
  const { backend, adapter, hardware } = engine.info;
  const batch = hardware ? 16 : 1;
  const cases = WIDTHS.flatMap((width) =>
    passes.map(
      (pass): KernelCase => ({ pass, input: [batch, PATCH, PATCH, width], outputs: width, kernel: 3 }),
    ),
  );
  const details: string[] = [];
  let [checked, failed] = [0, 0];
  for (const [done, each] of cases.entries()) {
    onProgress?.(done, cases.length);
    const times = await compareKernels(engine, each, signal);
    const ours = times.filter((time) => !isStock(time));
    checked += ours.length;
    failed += ours.filter(({ milliseconds }) => milliseconds === undefined).length;
    details.push("", nameOfKernel(each), ...describeTimes(times));
  }
  const verdict =
    failed === 0
      ? `all ${checked} kernels passed`
      : `${failed} of ${checked} kernels failed, and are never chosen`;
  return [`Device: ${adapter} (${backend})`, `Self-check: ${verdict}`, ...details].join("\n");
}
