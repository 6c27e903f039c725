import type { Picture, Plane } from "../image/picture";
import { titleOf } from "../recipe/augment-choice";
import { type Patches, touchedRuns } from "./apply";
import type { Plan } from "./plan";

export interface BatchPreview {
  /** What was done to this batch, such as "CutBlur"; absent for a plain one. */
  title?: string;
  /** The first few. `mask` is 1 where the augmentation changed the input. */
  samples: { input: Picture; mask: Plane<Uint8Array>; target: Picture }[];
}

const SHOWN_SAMPLES = 4;

/** Pictures of patches that `plan` has been applied to. */
export function previewBatch({ input, target, count, size }: Patches, plan: Plan): BatchPreview {
  const square = { width: size, height: size };
  const samples = Array.from({ length: Math.min(count, SHOWN_SAMPLES) }, (_, sample) => {
    const pictureOf = (values: Float32Array): Picture => {
      const own = values.subarray(3 * sample * size ** 2, 3 * (sample + 1) * size ** 2);
      return { ...square, rgb: new Uint8Array(own.map((value) => 255 * value + 0.5)), grey: false };
    };
    const mask = new Uint8Array(size ** 2).fill(plan.hrInput ? 1 : 0);
    for (const [from, to] of plan.edit ? touchedRuns(plan.edit, sample, size) : []) mask.fill(1, from, to);
    return { input: pictureOf(input), mask: { ...square, values: mask }, target: pictureOf(target) };
  });
  const names = [plan.hrInput ? ("hrInput" as const) : undefined, plan.method].filter(
    (name) => name !== undefined,
  );
  return { title: names.map(titleOf).join(" + ") || undefined, samples };
}
