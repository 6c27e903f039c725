// The desubpixel layer turns a nearest-enlarged picture into scale² copies of the LR picture. So a filter
// over those copies equals their sum over the LR picture itself, borders included.
import { listParameters, outputsOf, sizeOf, type WeightTensor } from "./parameters";
import { buildNetwork } from "./registry";
import type { Model, ModelSpec } from "./spec";

/** Bicubic enlargement makes copies that differ. */
export const canFold = ({ entry, scale }: ModelSpec): boolean => entry !== "bicubic" || scale === 1;

/** The same function of the LR picture, without enlarging it first. */
export function foldModel(model: Model): Model {
  if (!canFold(model.spec)) throw new Error("A network that takes a bicubic enlargement does not fold.");
  return changeEntry(model, "lr");
}

/** An LR-input model in CutBlur's frame. Any other model is in the frame already. */
export const unfoldModel = (model: Model): Model =>
  model.spec.entry === "lr" ? changeEntry(model, "nearest") : model;

function changeEntry(model: Model, entry: "lr" | "nearest"): Model {
  const spec = { ...model.spec, entry };
  const weights = new Map(model.weights);
  for (const { name, shape } of listParameters(outputsOf(buildNetwork(spec)))) {
    const tensor = weights.get(name);
    if (tensor && tensor.shape[1] !== shape[1]) weights.set(name, changeCopies(tensor, shape));
  }
  return { spec, weights };
}

/** Sums a filter over the copies that it reads, or shares it equally among them. */
function changeCopies({ shape: from, values }: WeightTensor, shape: readonly number[]): WeightTensor {
  const [oldRow, newRow] = [from, shape].map((sides) => sizeOf(sides.slice(1)));
  const share = Math.min(1, oldRow / newRow);
  const sums = new Float64Array(sizeOf(shape));
  for (let row = 0; row < shape[0]; row++) {
    for (let index = 0; index < Math.max(oldRow, newRow); index++) {
      sums[row * newRow + (index % newRow)] += share * values[row * oldRow + (index % oldRow)];
    }
  }
  return { shape, values: Float32Array.from(sums) };
}
