import type { OutputFormat } from "../image/codec";
import { buildNetwork } from "../models/registry";
import type { ModelEntry, ModelKey } from "../worker/model-source";
import type { Mode } from "../worker/upscale-api";
import { createForTheTab } from "./for-the-tab";

export interface UpscaleSettings {
  model: ModelKey;
  mode: Mode;
  format: OutputFormat;
  /** 1 to 100, for JPEG and WebP. */
  quality: number;
}

export const useUpscaleSettings = createForTheTab<UpscaleSettings>("upscale", {
  model: "bundled/x2",
  mode: "plain",
  format: "png",
  quality: 92,
});

export const canSkipTiles = ({ spec }: ModelEntry): boolean => buildNetwork(spec).outputs.gate !== undefined;

export function chooseUpscaleModel(model: ModelEntry): void {
  useUpscaleSettings.setState(({ mode }) => ({
    model: model.key,
    mode: mode === "adaptive" && !canSkipTiles(model) ? "plain" : mode,
  }));
}

export const giveSamePixels = (a: UpscaleSettings, b: UpscaleSettings): boolean =>
  a.model === b.model && a.mode === b.mode;

export const giveSameFile = (a: UpscaleSettings, b: UpscaleSettings): boolean =>
  giveSamePixels(a, b) && a.format === b.format && (a.format === "png" || a.quality === b.quality);
