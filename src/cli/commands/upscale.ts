import { DeviceLostError } from "../../compute/engine";
import type { Problem } from "../../datasets/dataset";
import { decodePicture, encodePicture, type OutputFormat } from "../../image/codec";
import { provideNodeCodec } from "../../image/codec-node";
import { checkWritable } from "../../image/formats";
import { Upscaler } from "../../inference/upscaler";
import { StorageFullError } from "../../storage/byte-store";
import { Device } from "../device";
import type { BackendFlags, WeightsFlags } from "../flags";
import { loadModel } from "../load-model";
import { type OutputFlags, Outputs } from "../output-files";
import { sayProblems, showProgress } from "../progress";
import type { Report } from "../report";
import { counted } from "../text";
import { planUpscale } from "../upscale-plan";

interface UpscaleFlags extends WeightsFlags, BackendFlags, OutputFlags {
  format?: OutputFormat;
  quality: number;
  tile?: number;
  selfEnsemble?: boolean;
  adaptive?: boolean;
  gateThreshold?: number;
}

export async function upscale(paths: string[], flags: UpscaleFlags): Promise<Report> {
  const { tile, selfEnsemble, adaptive, gateThreshold } = flags;
  provideNodeCodec();
  const model = await loadModel(flags.weights, flags.assume);
  const { scale } = model.spec;
  const { format, jobs, refused, skipped } = await planUpscale(paths, flags.out, flags.format);
  if (jobs.length + refused.length === 0) throw new Error(`There is no picture in ${paths.join(", ")}.`);
  sayProblems("Skipped", skipped);
  const outputs = new Outputs(
    flags,
    jobs.map(({ place }) => place),
  );

  const files: string[] = [];
  const failed: Problem[] = [...refused];
  const tiles = { skipped: 0, all: 0 };
  let next = 0;
  const device = new Device(flags.backend);
  async function upscaleRest(onSaved: () => void): Promise<void> {
    const upscaler = new Upscaler(await device.engine(), model, { tile });
    for (; next < jobs.length; next++) {
      const { picture, result } = jobs[next];
      const onProgress = (done: number) =>
        showProgress("Upscaling", (next + done) / jobs.length, `${next + 1}/${jobs.length}  ${picture.path}`);
      try {
        outputs.check(result);
        const input = await decodePicture(await picture.read());
        checkWritable({ width: input.width * scale, height: input.height * scale }, format);
        const upscaled = await upscaler.upscale(input, { selfEnsemble, adaptive, gateThreshold, onProgress });
        files.push(
          ...(await outputs.write([[result, await encodePicture(upscaled.picture, format, flags.quality)]])),
        );
        onSaved();
        // Tiles are of one size, so a picture's area stands for their number.
        tiles.all += input.width * input.height;
        tiles.skipped += input.width * input.height * (upscaled.skippedShare ?? 0);
      } catch (error) {
        if (error instanceof DeviceLostError || error instanceof StorageFullError) throw error;
        failed.push({ file: picture.path, reason: (error as Error).message });
      }
    }
  }
  await device.surviving(upscaleRest);

  const total = jobs.length + refused.length;
  if (total > 1) sayProblems("Failed", failed);
  const skippedShare = adaptive && files.length > 0 ? tiles.skipped / tiles.all : undefined;
  return {
    json: { files, skippedShare, problems: [...failed, ...skipped] },
    lines: [
      ...files.map((file) => `Wrote ${file}`),
      ...(skippedShare === undefined
        ? []
        : [`${Math.round(100 * skippedShare)}% of the tiles skipped the hard branch.`]),
    ],
    error: failed.length > 0 ? batchError(failed, total) : undefined,
  };
}

function batchError(failed: Problem[], total: number): Error {
  const first = `${failed[0].file}: ${failed[0].reason}`;
  return new Error(
    total === 1 ? first : `${failed.length} of ${counted(total, "picture")} failed, such as ${first}`,
  );
}
