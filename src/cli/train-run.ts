// What `train` and `resume` share: taking a saved run as far as it goes, and saying where it got.
import { join } from "node:path";
import type { EngineInfo } from "../compute/engine";
import { DatasetError } from "../datasets/dataset";
import type { AddOnSource } from "../metrics/add-ons";
import { parameterCountOf } from "../models/registry";
import { describeAugment } from "../recipe/augment-choice";
import { lastStepOf } from "../recipe/stages";
import { baselineOf } from "../recipe/titles";
import type { RunWriter } from "../storage/runs";
import { type Checkpoint, isFinished } from "../training/checkpoint";
import { Run } from "../training/run";
import { DivergenceError, type RunData } from "../training/run-types";
import type { Device } from "./device";
import { catchInterruption } from "./interruption";
import { say } from "./progress";
import { Interruption, type Report } from "./report";
import type { RunDirectory } from "./run-directory";
import { runProgress } from "./run-events";
import { clock, columns, counted } from "./text";

interface RunParts {
  directory: RunDirectory;
  writer: RunWriter;
  device: Device;
  data: RunData;
  addOns: AddOnSource;
}

export async function trainRun(start: Checkpoint, parts: RunParts, stopAt?: number): Promise<Report> {
  const { directory, writer, device, data, addOns } = parts;
  const signal = catchInterruption();
  await writer.save(start);
  say(describeRun(start));
  const { maps, save } = writer;
  const reached = await device
    .surviving(async (onSaved) => {
      const engine = await device.engine();
      const context = { engine, data, addOns, maps, save, onEvent: runProgress(onSaved) };
      return new Run(await directory.checkpoint(), context).train({ signal, stopAt });
    })
    .catch((error) => {
      if (error instanceof DivergenceError)
        error.message += ` Go on at lower rates with: ${directory.resumeCommand} --rate-factor 0.5`;
      if (error instanceof DatasetError) error.message += ` Go on with: ${directory.resumeCommand}`;
      throw error;
    });
  const report = reportRun(reached, (await device.engine()).info, directory);
  if (!signal.aborted) return report;
  const saved = `Interrupted, and saved at step ${reached.step}. Go on with: ${directory.resumeCommand}`;
  return { json: report.json, error: new Interruption((signal.reason as Interruption).signal, saved) };
}

export function describeRun({ recipe, spec, step, dataset, pictures }: Checkpoint): string {
  const length =
    recipe.hours === undefined ? counted(lastStepOf(recipe), "step") : counted(recipe.hours, "hour");
  return (
    `${recipe.model} ×${recipe.scale} (${counted(parameterCountOf(spec), "parameter")}) for ${length}` +
    `${step > 0 ? `, from step ${step}` : ""}. ${describeAugment(recipe.augment)}. ` +
    `${counted(pictures.train.length, "picture")} of ${dataset} to train on, ` +
    `${pictures.validation.length} to validate on.`
  );
}

function reportRun(
  checkpoint: Checkpoint,
  { backend, adapter }: EngineInfo,
  directory: RunDirectory,
): Report {
  const { recipe, spec, step, seconds, final, best } = checkpoint;
  const finished = isFinished(checkpoint);
  const model = join(directory.path, "model.safetensors");
  const rows = [["Step", `${step} of ${lastStepOf(recipe)}, in ${clock(seconds)}`]];
  if (final) {
    const gain = final.last.psnr - final.baseline.psnr;
    const over = `${gain < 0 ? "" : "+"}${gain.toFixed(2)} dB ${gain < 0 ? "against" : "over"} ${baselineOf(recipe).toLowerCase()}`;
    rows.push(["PSNR", `${final.last.psnr.toFixed(2)} dB, ${over} (${final.protocol})`]);
    rows.push(["SSIM", final.last.ssim.toFixed(4)]);
  }
  rows.push(["Model", model]);
  if (!finished) rows.push(["Go on with", directory.resumeCommand]);
  return {
    lines: columns(rows),
    json: {
      step,
      steps: lastStepOf(recipe),
      finished,
      seconds,
      parameters: parameterCountOf(spec),
      backend,
      adapter,
      psnr: final?.last.psnr ?? null,
      ssim: final?.last.ssim ?? null,
      baselinePsnr: final?.baseline.psnr ?? null,
      baselineSsim: final?.baseline.ssim ?? null,
      protocol: final?.protocol ?? null,
      best: final && best ? { step: best.step, ...final.best } : null,
      model,
    },
  };
}
