import { rename } from "../models/keys";
import type { Weights } from "../models/parameters";
import { namingFile, WeightsError } from "./errors";
import { checkSize } from "./limits";
import { decodePth, isPth } from "./pth";
import { decodeSafetensors, isSafetensors } from "./safetensors";

export interface TensorFile {
  tensors: Weights;
  metadata: Record<string, string>;
}

/** The tensors of any safetensors or PyTorch file, as float32 and without wrappers around their names. */
export const readTensors = (bytes: Uint8Array, fileName: string): Promise<Weights> =>
  namingFile(fileName, async () => (await decodeTensorFile(bytes)).tensors);

/** Goes by the content, since users name these files .pth, .pt, .ckpt, .bin and more. */
export async function decodeTensorFile(bytes: Uint8Array): Promise<TensorFile> {
  checkSize(bytes.length);
  if (!isPth(bytes) && !isSafetensors(bytes)) throw new WeightsError(describeForeign(bytes));
  const file = isPth(bytes) ? { tensors: await decodePth(bytes), metadata: {} } : decodeSafetensors(bytes);
  checkFinite(file.tensors);
  return { ...file, tensors: stripPrefixes(file.tensors) };
}

/** A failed download often leaves one of the first three under the name of the weights. */
function describeForeign(bytes: Uint8Array): string {
  const start = new TextDecoder().decode(bytes.subarray(0, 100));
  if (bytes.length === 0) return "It is empty. Download or save it again.";
  if (start.startsWith("version https://git-lfs")) {
    return "It is a Git LFS pointer to the weights. Fetch them with git lfs pull.";
  }
  if (/^\s*<(!doctype )?html/i.test(start))
    return "It is a web page. Download the file that the page offers.";
  return "It is neither a safetensors nor a PyTorch file. Choose weights in one of those.";
}

function checkFinite(tensors: Weights): void {
  for (const [name, { values }] of tensors) {
    for (let index = 0; index < values.length; index++) {
      if (Number.isFinite(values[index])) continue;
      throw new WeightsError(
        `"${name}" holds ${values[index]}, so its training diverged or the file is damaged. Use an earlier one.`,
      );
    }
  }
}

/** What DataParallel, torch.compile and flattened wrappers put before every name. */
const PREFIXES = [/^params_ema\./, /^params\./, /^module\./, /^netG\./, /^_orig_mod\./];

function stripPrefixes(tensors: Weights): Weights {
  const names = [...tensors.keys()];
  const shared = PREFIXES.find((prefix) => names.length > 0 && names.every((name) => prefix.test(name)));
  return shared ? stripPrefixes(rename(tensors, [[shared, ""]])) : tensors;
}
