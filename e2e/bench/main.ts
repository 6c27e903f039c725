import { fork } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { Option, program } from "commander";
import { compareKernels, describeTimes, nameOfKernel } from "../../src/compute/comparison";
import { openNodeEngine } from "../../src/compute/open-engine-node";
import { type NetworkCase, nameOfCase, suites } from "./cases";
import type { Measurement, Request } from "./measure";

const titles = { ours: "SR Studio", tfjs: "stock tfjs", jax: "jax-js", onnx: "onnxruntime-web" };

/** Stock tfjs cannot train on WASM, and onnxruntime-web only infers. */
const peersFor = {
  webgpu: { train: ["tfjs", "jax"], gan: ["tfjs"], infer: ["tfjs", "jax", "onnx"] },
  wasm: { train: [], gan: [], infer: ["tfjs", "onnx"] },
};

program
  .name("npm run bench --")
  .argument("[words...]", "run only the cases whose names have all these words, such as: train edsr-baseline")
  .addOption(new Option("--suite <name>").choices(Object.keys(suites)).default("main"))
  .addOption(new Option("--backend <name>").choices(Object.keys(peersFor)).default("webgpu"))
  .addOption(new Option("--peers <names...>").choices(["none", "tfjs", "jax", "onnx"]))
  .option("--limit <seconds>", "give up on a library that takes longer over one case", Number, 900)
  .option("--seconds <n>", "how long to repeat each measurement", Number, 3)
  .parse();
const { suite, backend, peers, seconds, limit } = program.opts();
const isWanted = (name: string) => program.args.every((word) => name.split(" ").includes(word));

const engine = await openNodeEngine(backend);
console.log(`${engine.info.adapter}; ${cpus().length} × ${cpus()[0].model}; load ${loadavg()[0].toFixed(1)}`);
for (const each of suites[suite].kernels.filter((each) => isWanted(`kernel ${nameOfKernel(each)}`))) {
  const times = await compareKernels(engine, each);
  console.log(["", `kernel ${nameOfKernel(each)}`, ...describeTimes(times)].join("\n"));
  if (times.some(({ milliseconds }) => milliseconds === undefined)) process.exitCode = 1;
}
await engine.dispose();
for (const each of suites[suite].networks.filter((each) => isWanted(nameOfCase(each)))) await compare(each);

async function compare(each: NetworkCase): Promise<void> {
  console.log(`\n${nameOfCase(each)}`);
  const ours = await measure({ contestant: "ours", backend, case: each, seconds });
  console.log(row(titles.ours, ours));
  for (const contestant of peersFor[backend][each.work].filter((peer) => peers?.includes(peer) ?? true)) {
    try {
      const theirs = await measure({ contestant, backend, case: each, seconds });
      const agrees = (each.work === "infer" ? picturesAgree : lossesAgree)(ours.outputs, theirs.outputs);
      const ratio = `ours is ${(theirs.milliseconds / ours.milliseconds).toFixed(1)}× as fast`;
      console.log(row(titles[contestant], theirs, agrees ? ratio : "OUTPUTS DIFFER"));
      if (!agrees) process.exitCode = 1;
    } catch (error) {
      console.log(`  ${titles[contestant].padEnd(22)}did not run: ${error.message}`);
    }
  }
}

function measure(request: Request): Promise<Measurement> {
  const script = new URL("measure.js", import.meta.url);
  // On WebGPU onnxruntime's huge module only issues commands, and V8 takes minutes of a core to optimise it.
  const execArgv = request.contestant === "onnx" && backend === "webgpu" ? ["--liftoff-only"] : [];
  const child = fork(script, [JSON.stringify(request)], {
    execArgv,
    silent: true,
    serialization: "advanced",
    timeout: 1000 * limit,
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  return new Promise((resolve, reject) => {
    child.on("message", (measurement: Measurement) => {
      resolve(measurement);
      child.kill();
    });
    child.on("close", (status, signal) =>
      reject(new Error(log.match(/^\w*Error\b.*/m)?.[0] ?? `exit ${signal ?? status}`)),
    );
  });
}

function picturesAgree([ours]: Float32Array[], [theirs]: Float32Array[]): boolean {
  const brightest = theirs.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  return (
    ours.length === theirs.length &&
    ours.every((value, index) => Math.abs(value - theirs[index]) < 1e-3 * brightest)
  );
}

/** How far the second loss lies from the first depends on every gradient and on the optimiser. */
function lossesAgree(ours: Float32Array[], theirs: Float32Array[]): boolean {
  const [[first], [second], [theirFirst], [theirSecond]] = [...ours, ...theirs];
  return (
    Math.abs(first / theirFirst - 1) < 1e-3 &&
    Math.abs((second - first) / (theirSecond - theirFirst) - 1) < 0.05
  );
}

function row(
  title: string,
  { milliseconds, bytes, dispatches, issueMilliseconds }: Measurement,
  verdict = "",
) {
  const notes = [
    verdict,
    bytes && `${(bytes / 2 ** 20).toFixed(0)} MiB`,
    dispatches && `${dispatches} dispatches issued in ${issueMilliseconds.toFixed(2)} ms`,
  ];
  return `  ${title.padEnd(22)}${milliseconds.toFixed(1).padStart(9)} ms   ${notes.filter(Boolean).join(", ")}`;
}
