// The run that this tab trains.

import type { BatchPreview } from "../augment/preview";
import { augmentAt, enabledAugments } from "../recipe/augment-choice";
import type { Augment } from "../recipe/augment-schema";
import type { Recipe } from "../recipe/schema";
import { RUN_FILE_EXTENSION } from "../storage/run-file";
import { type Checkpoint, summarise } from "../training/checkpoint";
import { previewData } from "../training/data-preview";
import { stoppedAt } from "../training/ending";
import { type Estimate, estimateRun } from "../training/estimate";
import { frozenItems } from "../training/frozen-items";
import type { LivePreview } from "../training/live-preview";
import { modelOf } from "../training/model-of";
import { Run } from "../training/run";
import type { RunEvent } from "../training/run-types";
import { withRatesTimes } from "../training/schedule";
import { Validator } from "../training/validator";
import { encodeModel } from "../weights/model-file";
import { estimating, occupying } from "./device-timing";
import { findRunData, openRunData } from "./run-data";
import { sharedEngine } from "./shared-engine";
import { store } from "./shared-store";
import type { Task } from "./task";

/** What may change in a run while it trains. */
export interface Steering {
  augment?: Augment;
  /** End after a short decay of the rates. */
  finish?: boolean;
}

export interface TrainRequest extends Steering {
  id: string;
  /** End at the checkpoint, and score it. */
  stop?: boolean;
  lowerRates?: boolean;
}

export interface RunPictures {
  batch?: BatchPreview;
  preview?: LivePreview;
}

const LOWER_RATES = 0.25;

let opening: Promise<{ run: Run }> | undefined;
/** Checkpoints that the store refused, by run. They last as long as this worker. */
const unsaved = new Map<string, Checkpoint>();

/** Trains until the run ends or the call is cancelled, which pauses it. Either way it is saved first. */
export async function train(request: TrainRequest, { signal, emit }: Task<RunEvent>): Promise<void> {
  const opened = open(request, emit);
  opening = opened;
  const { run, release } = await opened;
  await occupying(() => run.train({ signal })).finally(release);
}

async function open(request: TrainRequest, onEvent: (event: RunEvent) => void) {
  const { id } = request;
  const ids = await findRunData(id);
  const { maps, save, release } = await store.runs.claim(id, ids);
  const saveOrKeep = async (checkpoint: Checkpoint) => {
    unsaved.set(id, checkpoint);
    await save(checkpoint);
    unsaved.delete(id);
  };
  try {
    const [engine, data] = await Promise.all([sharedEngine(), openRunData(ids)]);
    const context = { engine, data, addOns: store.addOns, maps, save: saveOrKeep, onEvent, previews: true };
    const checkpoint = amended(await latestCheckpoint(id), request);
    // Stored at once, so that a run that diverges again is lowered from these rates, not from the first.
    if (request.lowerRates) {
      await saveOrKeep(checkpoint);
      onEvent({ kind: "summary", summary: summarise(checkpoint) });
      onEvent({ kind: "saved", step: checkpoint.step });
    }
    const run = new Run(checkpoint, context);
    apply(request, run);
    return { run, release };
  } catch (error) {
    await release();
    throw error;
  }
}

/** Takes effect at the next step of the run that `train` was last called for. */
export async function steer(steering: Steering): Promise<void> {
  if (opening) apply(steering, (await opening).run);
}

function apply({ augment, finish }: Steering, run: Run): void {
  if (augment) run.setAugment(augment);
  if (finish) run.finishNow();
}

/** Saves between two steps, so that a download has the model as it now stands. */
export async function saveNow(): Promise<void> {
  await (await opening)?.run.save();
}

function amended(checkpoint: Checkpoint, { stop, lowerRates }: TrainRequest): Checkpoint {
  const recipe = lowerRates ? withRatesTimes(checkpoint.recipe, LOWER_RATES) : checkpoint.recipe;
  return { ...checkpoint, recipe: stop ? stoppedAt(recipe, checkpoint.step) : recipe };
}

async function latestCheckpoint(id: string): Promise<Checkpoint> {
  const stored = await store.runs.checkpoint(id);
  const kept = unsaved.get(id);
  return kept && kept.step >= stored.step ? kept : stored;
}

/** The work that a full store refused, as a file. */
export async function rescue({ id, as }: { id: string; as: "weights" | "run" }): Promise<File> {
  const [{ name }, checkpoint] = await Promise.all([store.runs.summary(id), latestCheckpoint(id)]);
  return as === "run"
    ? new File([await store.runs.pack(id, checkpoint)], `${name}.${RUN_FILE_EXTENSION}`)
    : new File([encodeModel(modelOf(checkpoint, "last"))], `${name}.safetensors`);
}

export function estimate(
  { recipe, pixels }: { recipe: Recipe; pixels: number },
  { signal }: Task,
): Promise<Estimate> {
  // A run that starts must not wait for kernels that it may never use.
  const options = { pixels, signal, onTuning: () => signal.throwIfAborted() };
  return estimating((engine, timing) => estimateRun(engine, recipe, { ...options, ...timing }));
}

/** The live views of a run that is at rest. */
export async function picturesOf({ id }: { id: string }): Promise<RunPictures> {
  const [checkpoint, data] = await Promise.all([latestCheckpoint(id), findRunData(id).then(openRunData)]);
  const { recipe, spec, step, kernels } = checkpoint;
  const augment = augmentAt(recipe, step);
  const batch = await previewData(recipe, data, { augmentation: augment && enabledAugments(augment)[0] });
  const { validation } = frozenItems(checkpoint, data);
  if (validation.items.length === 0 || spec.scale !== recipe.scale) return { batch };

  const model = modelOf(checkpoint, "last");
  const validator = new Validator(await sharedEngine(), validation, recipe, model, kernels);
  return { batch, preview: await validator.preview(model.weights).finally(() => validator.dispose()) };
}
