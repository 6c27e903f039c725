// The two forms that torch.save writes: a zip, and the legacy run of pickles from before PyTorch 1.6.
import type { FileEntry } from "@zip.js/zip.js/lib/zip-core-native.js";
import { sizeOf, type Weights } from "../models/parameters";
import { toFloats, viewOf } from "./element-types";
import { damaged, WeightsError } from "./errors";
import { checkSize } from "./limits";
import { PickledTensor, TorchUnpickler } from "./torch-pickle";

const ZIP_MAGIC = [0x50, 0x4b, 3, 4];
/** The number 0x1950a86a20f9469cfc6c, pickled. */
const LEGACY_MAGIC = [0x80, 2, 0x8a, 10, 0x6c, 0xfc, 0x9c, 0x46, 0xf9, 0x20, 0x6a, 0xa8, 0x50, 0x19, 0x2e];

const startsWith = (bytes: Uint8Array, magic: number[]) =>
  magic.every((byte, index) => bytes[index] === byte);

export const isPth = (bytes: Uint8Array): boolean =>
  startsWith(bytes, ZIP_MAGIC) || startsWith(bytes, LEGACY_MAGIC);

interface Archive {
  root: unknown;
  storages: TorchUnpickler["storages"];
  bytesOf(storageKey: string): Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

/** The network's tensors, out of whatever the training script wrapped them in. */
export async function decodePth(bytes: Uint8Array): Promise<Weights> {
  const archive = startsWith(bytes, ZIP_MAGIC) ? await openZip(bytes) : openLegacy(bytes);
  const tensors = findStateDict(archive.root);
  checkSize(tensors.reduce((sum, [, { shape }]) => sum + 4 * sizeOf(shape), 0));

  const storages = new Map<string, Float32Array>();
  const weights: Weights = new Map();
  for (const [name, tensor] of tensors) {
    const storage = storages.get(tensor.storageKey) ?? (await readStorage(archive, tensor.storageKey));
    storages.set(tensor.storageKey, storage);
    weights.set(name, tensor.gather(storage));
  }
  return weights;
}

async function readStorage(archive: Archive, key: string): Promise<Float32Array> {
  const [type, bytes] = [archive.storages.get(key), await archive.bytesOf(key)];
  if (!type || !bytes || bytes.length % type.bytes !== 0) throw damaged("a tensor's data is missing");
  checkSize((4 * bytes.length) / type.bytes);
  return toFloats(bytes, type);
}

async function openZip(bytes: Uint8Array): Promise<Archive> {
  const refuse = (error: Error): never => {
    throw damaged(`as a zip: ${error.message}`);
  };
  // Loaded on first use, as the studio's first screen opens the store but no zip.
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } = await import(
    "@zip.js/zip.js/lib/zip-core-native.js"
  );
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
  const entries = await reader.getEntries().catch(refuse);
  checkSize(entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0));
  // All lies in one folder of any name.
  const files = new Map<string, FileEntry>(
    entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename.replace(/^[^/]*\//, ""), entry]])),
  );
  const read = (path: string) => files.get(path)?.getData(new Uint8ArrayWriter()).catch(refuse);

  if (files.has("constants.pkl")) {
    throw new WeightsError("It is a TorchScript program. Load it in PyTorch and save its state_dict().");
  }
  const pickle = await read("data.pkl");
  if (!pickle) {
    throw new WeightsError("It is a zip, but not PyTorch's. If weights are inside, unzip it first.");
  }
  if (new TextDecoder().decode(await read("byteorder")) === "big") {
    throw new WeightsError("It was saved on a big-endian machine. Convert it to safetensors.");
  }
  const unpickler = new TorchUnpickler(pickle);
  return { root: unpickler.next(), storages: unpickler.storages, bytesOf: (key) => read(`data/${key}`) };
}

function openLegacy(bytes: Uint8Array): Archive {
  const body = bytes.subarray(LEGACY_MAGIC.length);
  const unpickler = new TorchUnpickler(body);
  const [_version, _system, root, keys] = Array.from({ length: 4 }, () => unpickler.next());
  if (!Array.isArray(keys)) throw damaged("its list of storages is missing");

  // Each storage is its number of elements, as 8 bytes, and then its data.
  const data = new Map<string, Uint8Array>();
  let end = unpickler.position;
  for (const key of keys) {
    const type = unpickler.storages.get(key);
    const begin = end + 8;
    if (!type || begin > body.length) throw damaged("a tensor's data is missing");
    end = begin + Number(viewOf(body).getBigUint64(end, true)) * type.bytes;
    if (end > body.length) throw damaged("it ends inside a tensor");
    data.set(key, body.subarray(begin, end));
  }
  return { root, storages: unpickler.storages, bytesOf: (key) => data.get(key) };
}

/** In spandrel's order, so that a file gives the same network here as in chaiNNer. */
const WRAPPERS = ["model_state_dict", "state_dict", "params_ema", "params-ema", "params", "model", "net"];
/** A pickle's dictionaries may contain themselves. */
const MAX_NESTING = 8;

function findStateDict(root: unknown): [string, PickledTensor][] {
  let dict = root;
  for (let depth = 0; dict instanceof Map && depth < MAX_NESTING; depth++) {
    const entries: [unknown, unknown][] = [...dict];
    const nested = new Map(entries.filter(([, value]) => value instanceof Map));
    const wrapper = WRAPPERS.find((key) => nested.has(key));
    const tensors = entries.filter(
      (entry): entry is [string, PickledTensor] =>
        typeof entry[0] === "string" && entry[1] instanceof PickledTensor,
    );
    if (!wrapper && tensors.length > 0) return tensors;
    dict = wrapper ? nested.get(wrapper) : nested.size === 1 && [...nested.values()][0];
  }
  throw new WeightsError("No network's tensors were found in it. Save the network's state_dict() alone.");
}
