import { type KernelCase, passes } from "../../src/compute/comparison";
import { modelNames } from "../../src/models/registry";

/** `side` is on the LR grid. A GAN step trains the discriminator too. */
export interface NetworkCase {
  work: "train" | "gan" | "infer";
  model: string;
  scale: number;
  batch: number;
  side: number;
}

export const nameOfCase = ({ work, model, scale, batch, side }: NetworkCase) =>
  `${work} ${model} ×${scale} on ${batch}×${side}×${side}`;

const network = (work: NetworkCase["work"], model: string, scale: number, batch: number, side: number) => ({
  work,
  model,
  scale,
  batch,
  side,
});
const kernel = (input: KernelCase["input"], outputs: number, kernel = 3) =>
  passes.map((pass) => ({ pass, input, outputs, kernel }));

/** Stock tfjs needs minutes for one step of these at the others' size. */
const LARGE = ["edsr", "rcan", "rdn", "rrdb", "eudc"];

export const suites: Record<string, { kernels: KernelCase[]; networks: NetworkCase[] }> = {
  main: {
    kernels: [...kernel([16, 24, 24, 24], 24), ...kernel([4, 32, 32, 64], 64)],
    networks: [
      network("train", "compact-s", 2, 16, 24),
      network("train", "compact", 4, 4, 24),
      network("train", "edsr-baseline", 4, 4, 24),
      network("infer", "compact-s", 2, 1, 128),
      network("infer", "edsr-baseline", 4, 1, 48),
    ],
  },
  // The sizes of the papers and of whole pictures, which only a hardware GPU gets through.
  "full-size": {
    kernels: [...kernel([16, 48, 48, 64], 64), ...kernel([16, 48, 48, 256], 256)],
    networks: [
      network("train", "compact", 4, 16, 48),
      network("train", "edsr-baseline", 4, 16, 48),
      network("train", "edsr", 4, 16, 48),
      network("infer", "compact-s", 2, 1, 512),
      network("infer", "edsr-baseline", 4, 1, 256),
    ],
  },
  // Never change a kernel for the sake of these.
  "held-out": {
    kernels: [
      ...kernel([3, 37, 29, 48], 80),
      ...kernel([2, 41, 41, 20], 36, 5),
      ...kernel([5, 19, 23, 128], 64, 1),
    ],
    networks: [
      network("train", "edsr-baseline", 4, 3, 29),
      network("train", "edsr-baseline", 3, 7, 17),
      network("train", "compact", 2, 2, 37),
      network("infer", "compact", 3, 1, 77),
    ],
  },
  architectures: {
    kernels: [],
    networks: [
      ...modelNames.flatMap((model) => [
        LARGE.includes(model) ? network("train", model, 2, 1, 20) : network("train", model, 2, 4, 24),
        network("infer", model, 2, 1, LARGE.includes(model) ? 32 : 64),
      ]),
      network("gan", "compact-m", 2, 4, 32),
    ],
  },
};
