import type { Box } from "../image/picture";
import { type Augment, type MethodName, methodNames } from "../recipe/augment-schema";
import { Draws } from "../recipe/random";

/** The inside of a box, or all but that. */
export interface Region {
  box: Box;
  inside: boolean;
}

/** Each sample becomes keep·itself + (1 − keep)·its partner. */
export interface Mix {
  keep: number;
  partners: number[];
}

/** What a method does to one batch. The eight methods come down to these few edits. */
export type Edit =
  | { kind: "paste"; region: Region }
  | { kind: "blend"; keep: number; colours: number[][] }
  | { kind: "permute"; order: number[] }
  | ({ kind: "mix"; region: Region } & Mix)
  | { kind: "eraseBox"; region: Region }
  /** For each sample, the indices of its pixels. */
  | { kind: "erasePixels"; pixels: number[][] };

/** All that is random about one batch's augmentation, as plain data. */
export interface Plan {
  method?: MethodName;
  edit?: Edit;
  hrInput: boolean;
}

interface BatchShape {
  count: number;
  size: number;
}

/** The plan for one step. The definitions follow CutBlur's code where it differs from the paper. */
export function drawPlan(augment: Augment | undefined, shape: BatchShape, seed: number, step: number): Plan {
  if (!augment) return { hrInput: false };
  const { methods, controls } = augment;
  const hrInput =
    controls.hrInput.enabled && new Draws(seed, "hr-input", step).chance(controls.hrInput.probability);

  const draws = new Draws(seed, "augment", step);
  const enabled = methodNames.filter((name) => methods[name].enabled);
  if (enabled.length === 0 || !draws.chance(augment.probability)) return { hrInput };
  const method = enabled[draws.weighted(enabled.map((name) => methods[name].weight))];
  return { method, edit: drawEdit(method, methods, shape, draws), hrInput };
}

export const drawMix = (draws: Draws, alpha: number, count: number): Mix => ({
  keep: draws.beta(alpha),
  partners: draws.permutation(count),
});

export const wholePatch = (size: number): Region => ({
  box: { left: 0, top: 0, width: size, height: size },
  inside: true,
});

function drawEdit(
  method: MethodName,
  methods: Augment["methods"],
  { count, size }: BatchShape,
  draws: Draws,
): Edit {
  const perSample = <Value>(draw: () => Value) => Array.from({ length: count }, draw);
  const inside = (side: number): Region => ({ box: drawBox(draws, side, size), inside: true });
  const eitherSide = (side: number): Region => ({ ...inside(side), inside: draws.chance(0.5) });

  switch (method) {
    case "cutblur":
      return { kind: "paste", region: eitherSide(methods.cutblur.side) };
    case "blend":
      return {
        kind: "blend",
        keep: draws.uniform(methods.blend.floor, 1),
        colours: perSample(() => [draws.uniform(), draws.uniform(), draws.uniform()]),
      };
    case "rgb":
      return { kind: "permute", order: draws.permutation(3) };
    case "mixup":
      return { kind: "mix", region: wholePatch(size), ...drawMix(draws, methods.mixup.alpha, count) };
    case "cutout":
      return {
        kind: "erasePixels",
        pixels: perSample(() => drawPixels(draws, methods.cutout.rate, size ** 2)),
      };
    case "cutoutBox":
      return { kind: "eraseBox", region: inside(methods.cutoutBox.side) };
    case "cutmix":
      return {
        kind: "mix",
        region: inside(methods.cutmix.side),
        keep: 0,
        partners: draws.permutation(count),
      };
    case "cutmixup": {
      const { side, alpha } = methods.cutmixup;
      return { kind: "mix", region: eitherSide(side), ...drawMix(draws, alpha, count) };
    }
  }
}

/** A square that lies inside the patch; its side varies by 1% of the patch's. */
function drawBox(draws: Draws, meanSide: number, size: number): Box {
  const side = Math.floor(size * Math.min(1, Math.max(0, draws.normal(meanSide, 0.01))));
  const corner = () => draws.integer(size - side + 1);
  return { left: corner(), top: corner(), width: side, height: side };
}

/** Each pixel with probability `rate`. Drawing the gaps takes one draw per chosen pixel, not one per pixel. */
function drawPixels(draws: Draws, rate: number, pixelCount: number): number[] {
  const pixels: number[] = [];
  if (rate === 0) return pixels;
  const gap = () => Math.floor(Math.log1p(-draws.uniform()) / Math.log1p(-rate));
  for (let pixel = gap(); pixel < pixelCount; pixel += 1 + gap()) pixels.push(pixel);
  return pixels;
}
