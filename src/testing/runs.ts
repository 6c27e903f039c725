// Small whole runs for tests: generated pictures, a store in memory, and a recipe that steps in milliseconds.
import type { Engine } from "../compute/engine";
import { importDataset } from "../datasets/import";
import { pictureWork } from "../datasets/picture-work";
import type { OpenDataset } from "../datasets/selection";
import { encodePicture } from "../image/codec";
import { provideNodeCodec } from "../image/codec-node";
import type { Picture } from "../image/picture";
import { backbones } from "../metrics/backbones";
import { listParameters } from "../models/parameters";
import { changeRecipe } from "../recipe/parse";
import { Draws } from "../recipe/random";
import type { Recipe, RecipeInput } from "../recipe/schema";
import { encodeCheckpoint } from "../training/checkpoint";
import type { RunContext } from "../training/run-types";
import { initialWeights } from "../weights/initial";
import { encodeSafetensors } from "../weights/safetensors";
import { smallSettings } from "./small-models";

export function smallRecipe(...changes: RecipeInput[]): Recipe {
  const model = changes.findLast((change) => change.model)?.model ?? "compact-s";
  return changeRecipe(
    { model, modelSettings: smallSettings[model], steps: 8, batch: 4, patch: 8 },
    ...changes,
  );
}

/** A sum of waves. Resizing dulls the short ones, and a network soon learns to bring them back. */
export function waves(side: number, seed: number): Picture {
  const draws = new Draws(seed, "waves");
  const values = new Float32Array(3 * side ** 2).fill(128);
  for (let wave = 0; wave < 12; wave++) {
    const [across, down, phase] = [draws.uniform(-1, 1), draws.uniform(-1, 1), draws.uniform(0, 7)];
    const colour = [draws.uniform(8, 20), draws.uniform(8, 20), draws.uniform(8, 20)];
    for (let i = 0; i < values.length; i++) {
      const pixel = Math.floor(i / 3);
      values[i] +=
        colour[i % 3] * Math.sin(across * (pixel % side) + down * Math.floor(pixel / side) + phase);
    }
  }
  return { width: side, height: side, rgb: new Uint8Array(new Uint8ClampedArray(values)), grey: false };
}

/** Four training pictures and one for validation. */
export async function waveDataset(): Promise<OpenDataset> {
  provideNodeCodec();
  const paths = ["train/a.png", "train/b.png", "train/c.png", "train/d.png", "val/e.png"];
  const files = new Map<string, Uint8Array>();
  for (const [index, path] of paths.entries()) files.set(path, await encodePicture(waves(48, index), "png"));
  const sources = [...files].map(([path, bytes]) => ({ path, size: bytes.length, read: async () => bytes }));
  const dataset = await importDataset("Waves", sources, { work: pictureWork });
  return { dataset, work: pictureWork, read: async (path) => files.get(path) as Uint8Array };
}

/** `saved` holds every checkpoint as a store would. The only add-on is a SqueezeNet with random weights. */
export function memoryContext(engine: Engine, train: OpenDataset): RunContext & { saved: Uint8Array[] } {
  const maps = new Map<number, Uint8Array>();
  const saved: Uint8Array[] = [];
  const squeezeNet = () => encodeSafetensors(initialWeights(listParameters(backbones.squeezenet.layers), 1));
  return {
    engine,
    data: { train },
    saved,
    addOns: { read: async (id) => (id === "squeezenet" ? squeezeNet() : undefined) },
    maps: {
      read: async (index) => maps.get(index),
      write: async (index, bytes) => void maps.set(index, bytes),
    },
    save: async (checkpoint) => void saved.push(encodeCheckpoint(checkpoint)),
  };
}
