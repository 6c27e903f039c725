// Times one library on one case. Each gets a process of its own, since they share globals and none frees its memory.
import type { Backend } from "../../src/compute/engine";
import type { NetworkCase } from "./cases";
import { jobOf, type Runner } from "./job";

const contestants = {
  ours: () => import("./contestants/ours"),
  tfjs: () => import("./contestants/tfjs"),
  jax: () => import("./contestants/jax"),
  onnx: () => import("./contestants/onnx"),
};

export interface Request {
  contestant: keyof typeof contestants;
  backend: Backend;
  case: NetworkCase;
  seconds: number;
}

export interface Measurement extends ReturnType<NonNullable<Runner["facts"]>> {
  /** The median run, once all is compiled. */
  milliseconds: number;
  /** The outputs of the first two runs. */
  outputs: Float32Array[];
}

process.on("disconnect", () => process.exit(1));
const request: Request = JSON.parse(process.argv[2]);
const { prepare } = await contestants[request.contestant]();
const runner = await prepare(jobOf(request.case, request.backend));
const outputs = [Float32Array.from(await runner.run())];
const times: number[] = [];
for (
  const end = performance.now() + 1000 * request.seconds;
  times.length === 0 || performance.now() < end;
) {
  const start = performance.now();
  const output = await runner.run();
  times.push(performance.now() - start);
  outputs[1] ??= Float32Array.from(output);
}
const milliseconds = times.sort((a, b) => a - b)[(times.length - 1) >> 1];
process.send({ milliseconds, outputs, ...runner.facts?.() } satisfies Measurement);
