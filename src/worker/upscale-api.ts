import { transfer } from "comlink";
import type { OutputFormat } from "../image/codec";
import { checkWritable } from "../image/formats";
import { type PackedPicture, pack, unpack } from "../image/packed";
import type { Plane, Size } from "../image/picture";
import { type Upscaled, Upscaler } from "../inference/upscaler";
import { toEum } from "../uncertainty/eum";
import { UncertaintyMapper } from "../uncertainty/monte-carlo";
import { loadModel, type ModelKey } from "./model-source";
import { sharedEngine } from "./shared-engine";
import type { Task } from "./task";

export type Mode = "plain" | "ensemble" | "adaptive";

export interface Enlarged extends Omit<Upscaled, "picture"> {
  picture: PackedPicture;
}

/** The model of the batch in hand. Its compiled programs serve picture after picture. */
let batch: { upscaler: Upscaler; scale: number } | undefined;

const times = ({ width, height }: Size, scale: number): Size => ({
  width: width * scale,
  height: height * scale,
});

export async function openBatch(key: ModelKey): Promise<{ name: string; scale: number }> {
  const { name, model } = await loadModel(key);
  const { scale } = model.spec;
  closeBatch();
  batch = { upscaler: new Upscaler(await sharedEngine(), model), scale };
  return { name, scale };
}

export function closeBatch(): void {
  batch?.upscaler.dispose();
  batch = undefined;
}

/** Emits the share that is done. A result that `format` could not hold is refused before the work. */
export async function enlarge(
  { picture, mode, format }: { picture: PackedPicture; mode: Mode; format: OutputFormat },
  { signal, emit }: Task<number>,
): Promise<Enlarged> {
  if (!batch) throw new Error("The background worker was restarted, and lost the model. Upscale again.");
  const { upscaler, scale } = batch;
  checkWritable(times(picture, scale), format);
  const result = await upscaler.upscale(await unpack(picture), {
    selfEnsemble: mode === "ensemble",
    adaptive: mode === "adaptive",
    signal,
    onProgress: emit,
  });
  return { ...result, picture: pack(result.picture) };
}

/** The EUM of the model's result for `picture`. Emits the share that is done. */
export async function mapUncertainty(
  { model: key, picture }: { model: ModelKey; picture: PackedPicture },
  { signal, emit }: Task<number>,
): Promise<{ eum: Plane<Uint8Array>; trainedWithDropout: boolean }> {
  const { model } = await loadModel(key);
  const mapper = new UncertaintyMapper(await sharedEngine(), model);
  try {
    const size = times(picture, model.spec.scale);
    const { deviation } = await mapper.map(await unpack(picture), size, { signal, onProgress: emit });
    const { eum } = toEum(deviation);
    return transfer({ eum, trainedWithDropout: Boolean(model.training?.trainedWithDropout) }, [
      eum.values.buffer,
    ]);
  } finally {
    mapper.dispose();
  }
}
