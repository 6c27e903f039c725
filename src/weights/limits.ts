import { WeightsError } from "./errors";

/** Above VGG19's 548 MB, the largest file that the studio has a use for. */
export const MAX_FILE_BYTES = 2 ** 30;

/** For the file itself, and for whatever it unpacks to. */
export function checkSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new WeightsError(
    `It takes ${Math.ceil(bytes / 2 ** 20)} MB, and the limit for weights is ${MAX_FILE_BYTES / 2 ** 20} MB. ` +
      "Save the network's own tensors alone, without the optimiser's.",
  );
}
