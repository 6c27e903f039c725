// The three places that a model can come from, behind one kind of key.

import { parameterCountOf } from "../models/registry";
import type { ModelSpec } from "../models/spec";
import { specOf } from "../recipe/parse";
import { stagesOf } from "../recipe/stages";
import type { Listed } from "../storage/records";
import type { StoredRun } from "../storage/runs";
import { modelOf, scoresOf } from "../training/model-of";
import { importModel } from "../weights/import";
import type { ModelFile } from "../weights/model-file";
import { store } from "./shared-store";

/** `best` is a run's model at the top of its validation curve, and `run` the one that it has now. */
export type ModelOrigin = "bundled" | "stored" | "run" | "best";

/** Plain text, so that it fits in an address, a `<select>` and a stored form. */
export type ModelKey = `${ModelOrigin}/${string}`;

export interface NamedModel {
  name: string;
  model: ModelFile;
}

/** What a list shows of a model. */
export interface ModelEntry {
  key: ModelKey;
  origin: ModelOrigin;
  /** The id of the stored model or of the run, or the bundled file's name. */
  id: string;
  name: string;
  spec: ModelSpec;
  parameters: number;
  /** Of its file. A run has no file until it is exported. */
  bytes?: number;
  created?: number;
  training?: Pick<NonNullable<ModelFile["training"]>, "recipe" | "step" | "dataset" | "scores">;
  /** The settings that its file could not reveal, and "scale" where it could serve several. */
  assumed?: string[];
}

export const bundledNames: Record<string, string> = {
  x2: "Photo ×2",
  x4: "Photo ×4",
  "eudc-s": "Photo ×4 with uncertainty (EU-DC)",
};

/** A built worker lies in `assets/`, under whichever path the site is served from. */
const siteRoot = () => new URL(import.meta.env.DEV ? "/" : "../", location.href);

async function fetchBundled(id: string): Promise<{ model: ModelFile; bytes: number }> {
  const path = `models/${encodeURIComponent(id)}.safetensors`;
  const response = await fetch(new URL(path, siteRoot()));
  if (!response.ok) throw new Error(`${path} did not load (HTTP ${response.status}). Reload the page.`);
  const file = new Uint8Array(await response.arrayBuffer());
  return { model: await importModel(file, path), bytes: file.length };
}

export function splitKey(key: ModelKey): [origin: ModelOrigin, id: string] {
  const slash = key.indexOf("/");
  return [key.slice(0, slash) as ModelOrigin, key.slice(slash + 1)];
}

/** A run gives its model as of its latest checkpoint. */
export async function loadModel(key: ModelKey): Promise<NamedModel> {
  const [origin, id] = splitKey(key);
  switch (origin) {
    case "bundled":
      return { name: bundledNames[id], model: (await fetchBundled(id)).model };
    case "stored":
      return { name: (await store.models.summary(id)).name, model: await store.models.load(id) };
    case "run":
    case "best":
      return {
        name: (await store.runs.summary(id)).name,
        model: modelOf(await store.runs.checkpoint(id), origin === "best" ? "best" : "last"),
      };
  }
}

function entryOf(origin: ModelOrigin, facts: Omit<ModelEntry, "key" | "origin" | "parameters">): ModelEntry {
  const parameters = parameterCountOf(facts.spec);
  return { ...facts, origin, key: `${origin}/${facts.id}`, parameters };
}

export async function bundledEntry(id: string): Promise<ModelEntry> {
  const { model, bytes } = await fetchBundled(id);
  return entryOf("bundled", {
    id,
    name: bundledNames[id],
    bytes,
    spec: model.spec,
    training: model.training,
  });
}

export const storedEntries = async (): Promise<ModelEntry[]> =>
  (await store.models.list()).map((stored) => entryOf("stored", stored));

function runEntry({ id, name, created, run }: Listed<StoredRun>): ModelEntry {
  const { recipe, step, dataset } = run;
  const { scale } = stagesOf(recipe).find(({ end }) => step <= end) ?? recipe;
  const training = { recipe, step, dataset, scores: scoresOf(run, "last") };
  return entryOf("run", { id, name, created, spec: { ...specOf(recipe), scale }, training });
}

export const runEntries = async (): Promise<ModelEntry[]> =>
  (await store.runs.list()).filter(({ run }) => run.step > 0).map(runEntry);
