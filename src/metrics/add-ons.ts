// Pretrained data that we may not ship. A file is recognised by what it holds, whatever it is called.

import { rename } from "../models/keys";
import { listParameters, sameShape, type Weights } from "../models/parameters";
import { isPth } from "../weights/pth";
import { isSafetensors } from "../weights/safetensors";
import { readTensors } from "../weights/tensor-file";
import { type BackboneName, backbones, channelWeightsName, type LpipsNet, lpipsFeatures } from "./backbones";
import type { PristineModel } from "./niqe";

type TensorAddOnId = BackboneName | `lpips-${LpipsNet}`;
export type AddOnId = TensorAddOnId | "niqe";

export interface AddOn {
  id: AddOnId;
  title: string;
  /** Where its publisher offers it. */
  url: string;
  /** The publisher's name for the file, then others that it goes by. A search may try these files first. */
  fileNames: string[];
  /** The size of the download, roughly. */
  bytes: number;
}

const TORCHVISION = "https://download.pytorch.org/models";
const LPIPS = "https://raw.githubusercontent.com/richzhang/PerceptualSimilarity/master/lpips/weights/v0.1";
const BASICSR = "https://raw.githubusercontent.com/XPixelGroup/BasicSR/master/basicsr/metrics";

const entry = (id: AddOnId, title: string, folder: string, fileNames: string[], bytes: number): AddOn => ({
  id,
  title,
  url: `${folder}/${fileNames[0]}`,
  fileNames,
  bytes,
});

export const addOns: readonly AddOn[] = [
  entry("alexnet", "AlexNet", TORCHVISION, ["alexnet-owt-7be5be79.pth", "alexnet-owt-4df8aa71.pth"], 244e6),
  entry("vgg16", "VGG16", TORCHVISION, ["vgg16-397923af.pth"], 553e6),
  entry("vgg19", "VGG19", TORCHVISION, ["vgg19-dcbb9e9d.pth"], 575e6),
  entry(
    "squeezenet",
    "SqueezeNet 1.1",
    TORCHVISION,
    ["squeezenet1_1-b8a52dc0.pth", "squeeze.backbone.pth"],
    5e6,
  ),
  entry("lpips-alex", "LPIPS weights for AlexNet", LPIPS, ["alex.pth"], 6009),
  entry("lpips-vgg", "LPIPS weights for VGG16", LPIPS, ["vgg.pth"], 7289),
  entry("lpips-squeeze", "LPIPS weights for SqueezeNet", LPIPS, ["squeeze.pth"], 10_811),
  entry("niqe", "NIQE statistics", BASICSR, ["niqe_pris_params.npz"], 11_850),
];

export const addOnOf = (id: AddOnId): AddOn => addOns.find((addOn) => addOn.id === id) as AddOn;

/** Where a host keeps add-ons. */
export interface AddOnSource {
  read(id: AddOnId): Promise<Uint8Array | undefined>;
}

export class MissingAddOnError extends Error {
  override name = "MissingAddOnError";

  constructor(readonly id: AddOnId) {
    const { title, fileNames, url } = addOnOf(id);
    super(
      `The add-on "${title}" is missing. Download ${fileNames[0]} from ${url}, ` +
        "then drop it on the studio or put it in the --assets folder.",
    );
  }
}

/** NIQE brings a matrix library, which the first screen does not need. */
const readPristineModel = async (bytes: Uint8Array) => (await import("./niqe")).readPristineModel(bytes);

/** Undefined for a file that is no add-on. Rejects, with the cause, a weights file that is damaged. */
export async function identifyAddOn(fileName: string, bytes: Uint8Array): Promise<AddOnId | undefined> {
  if (await readPristineModel(bytes)) return "niqe";
  if (!isPth(bytes) && !isSafetensors(bytes)) return undefined;
  const tensors = await readTensors(bytes, fileName);
  return addOns.find(({ id }) => id !== "niqe" && pickTensors(id, tensors))?.id;
}

/** Only the tensors that we use: a classifier's last layers are most of its file. */
export const loadAddOnWeights = (id: TensorAddOnId, source: AddOnSource): Promise<Weights> =>
  load(id, source, async (bytes) => pickTensors(id, await readTensors(bytes, addOnOf(id).fileNames[0])));

export const loadPristineModel = (source: AddOnSource): Promise<PristineModel> =>
  load("niqe", source, readPristineModel);

async function load<Contents>(
  id: AddOnId,
  source: AddOnSource,
  parse: (bytes: Uint8Array) => Promise<Contents | undefined>,
): Promise<Contents> {
  const bytes = await source.read(id);
  if (!bytes) throw new MissingAddOnError(id);
  const contents = await parse(bytes);
  if (contents) return contents;
  const { title, url } = addOnOf(id);
  throw new Error(
    `The file kept as the add-on "${title}" holds something else. Download it again from ${url}.`,
  );
}

function expectedTensors(id: TensorAddOnId): { name: string; shape: readonly number[] }[] {
  if (id in backbones) return listParameters(backbones[id as BackboneName].layers);
  const { taps } = lpipsFeatures[id.replace("lpips-", "") as LpipsNet];
  return taps.map(({ channels }, tap) => ({ name: channelWeightsName(tap), shape: [1, channels, 1, 1] }));
}

function pickTensors(id: TensorAddOnId, tensors: Weights): Weights | undefined {
  const found = rename(tensors, [[/^features\./, ""]]);
  const picked: Weights = new Map();
  for (const { name, shape } of expectedTensors(id)) {
    const tensor = found.get(name);
    if (!tensor || !sameShape(tensor.shape, shape)) return undefined;
    picked.set(name, tensor);
  }
  return picked;
}
