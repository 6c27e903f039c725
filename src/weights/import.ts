import type { Architecture, Recognised } from "../models/architecture";
import { sizeOf, type Weights } from "../models/parameters";
import { architectures, makeSpec } from "../models/registry";
import type { Settings } from "../models/spec";
import { checkWeights } from "./check-weights";
import { namingFile, WeightsError } from "./errors";
import { describedModel, type ModelFile } from "./model-file";
import { decodeTensorFile } from "./tensor-file";

export interface ImportedModel extends ModelFile {
  /** The settings that the file cannot reveal, and "scale" where it could serve several. */
  assumed: string[];
}

/**
 * Reads our own files, and recognises other tools' safetensors and PyTorch files by their tensors.
 * `settings` replaces what had to be assumed; whatever the file itself reveals stays as it is.
 */
export function importModel(
  bytes: Uint8Array,
  fileName: string,
  settings: Settings = {},
): Promise<ImportedModel> {
  return namingFile(fileName, async () => {
    const file = await decodeTensorFile(bytes);
    const described = describedModel(file);
    return described ? { ...described, assumed: [] } : recogniseModel(file.tensors, settings);
  });
}

function recogniseModel(tensors: Weights, choices: Settings): ImportedModel {
  if (tensors.size === 0) throw new WeightsError("It holds no tensors. Choose a network's weights.");
  for (const family of architectures) {
    const found = family.recognise?.(tensors);
    if (found) return complete(family, found, choices);
  }
  const values = [...tensors.values()].reduce((sum, { shape }) => sum + sizeOf(shape), 0);
  const examples = [...tensors].slice(0, 3).map(([name, { shape }]) => `"${name}" ${shape.join("×")}`);
  const supported = architectures.filter((family) => family.recognise).map((family) => family.title);
  throw new WeightsError(
    `Its network is unknown: its tensors (${tensors.size}, with ${values} values) begin with ${examples.join(", ")}. ` +
      `Supported are ${supported.join(", ")}, and any model saved by SR Studio.`,
  );
}

function complete(family: Architecture, found: Recognised, choices: Settings): ImportedModel {
  const { scale: wanted, ...chosen } = choices;
  const scale = found.scales.includes(wanted) ? wanted : found.scales[0];
  const settings = { ...chosen, ...found.settings } as Settings;
  const spec = makeSpec(closestSize(family, found), { scale, entry: found.entry, settings });
  const model = { spec, weights: found.weightsAt(scale) };
  checkWeights(model);
  const assumed = Object.keys(family.settings).filter((key) => !(key in found.settings));
  return { ...model, assumed: found.scales.length > 1 ? ["scale", ...assumed] : assumed };
}

/** The named size that is most like the file. Its settings stand in for those that are not revealed. */
function closestSize({ sizes }: Architecture, found: Recognised): string {
  const distance = (name: string) =>
    Object.entries(found.settings).reduce(
      (sum, [key, value = 0]) => sum + Math.abs(Math.log1p(value) - Math.log1p(sizes[name].settings[key])),
      0,
    );
  return Object.keys(sizes).reduce((best, name) => (distance(name) < distance(best) ? name : best));
}
