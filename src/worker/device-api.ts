import { reportOnDevice } from "../compute/device-report";
import { sharedEngine } from "./shared-engine";
import type { Activity, Task } from "./task";

export async function benchmark(_: unknown, { signal, emit }: Task<Activity>): Promise<string> {
  const onProgress = (done: number, total: number) =>
    emit({ activity: "Checking and timing kernels", done, total });
  return reportOnDevice(await sharedEngine(), { signal, onProgress });
}
