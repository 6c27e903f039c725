import type { Pair } from "../datasets/dataset";
import { luma } from "../image/luma";
import type { Picture, Plane } from "../image/picture";
import type { Upscaler } from "../inference/upscaler";
import { bicubic } from "../metrics/evaluate";
import { residualMap } from "../metrics/residual";
import { type Branches, renderBranches } from "../uncertainty/analyse";
import { type Eum, toEum } from "../uncertainty/eum";
import { harrisComponents } from "../uncertainty/harris";
import type { UncertaintyMapper } from "../uncertainty/monte-carlo";

/** One validation crop, as the model now sees it. All are the same size. */
export interface LivePreview {
  name: string;
  /** For the ×1 tasks, the input as it is. */
  bicubic: Picture;
  output: Picture;
  truth: Picture;
  /** |output − truth|, in grey levels. */
  residual: Plane;
  uncertainty: Eum;
  /** For EU-DC. `harris` is 0 on flat parts of the truth, 1 on edges and 2 on corners. */
  branches?: Branches & { harris: Plane<Uint8Array> };
}

/** Fewer than for a stored map: this one is redrawn every few seconds. */
const PASSES = 10;

export async function livePreview(
  { name, input, target }: Pair,
  upscaler: Upscaler,
  mapper: UncertaintyMapper,
  withBranches: boolean,
): Promise<LivePreview> {
  const size = { width: target.width, height: target.height };
  const output = await upscaler.restore(input, size);
  const { deviation } = await mapper.map(input, size, { passes: PASSES });
  return {
    name,
    bicubic: await bicubic(input, size),
    output,
    truth: target,
    residual: residualMap(output, target),
    uncertainty: toEum(deviation),
    branches: withBranches
      ? { ...(await renderBranches(upscaler, input, size)), harris: harrisComponents(luma(target)) }
      : undefined,
  };
}
