// The one run that this tab trains: its progress, its pictures, and what to do when it fails.

import { create } from "zustand";
import type { Augment } from "../recipe/augment-schema";
import { parseRecipe } from "../recipe/parse";
import type { RunEvent } from "../training/run-types";
import type { RunPlan } from "../worker/runs-api";
import type { Activity } from "../worker/task";
import type { RunPictures, Steering, TrainRequest } from "../worker/training-api";
import { importSample, useDatasets } from "./datasets";
import { showInTabTitle, stayAwake } from "./long-work";
import { refreshModels } from "./models";
import { throughCrashes } from "./recovery";
import { navigate, useRoute } from "./route";
import { latestAugment, plannedSteps, scoreOf } from "./run-status";
import { currentRuns, refreshRuns, runsWorker, useRuns } from "./runs";
import { saveFile } from "./save-file";
import { messageOf, notify } from "./toasts";
import { useTrainForm } from "./train-form";
import { connect, WorkerLostError } from "./worker-client";

export const trainingWorker = connect("training", "compute");

export interface ActiveRun {
  id: string;
  pausing?: boolean;
  /** Set while the run does something other than steps. */
  busy?: Activity;
  progress?: Extract<RunEvent, { kind: "progress" }>;
  savedStep?: number;
}

export interface Fault {
  id: string;
  /** The error's class, such as `StorageFullError`, which decides the remedy. */
  name: string;
  message: string;
}

interface TrainingState {
  /** What a new run is being made from. */
  starting?: "sample" | "form";
  active?: ActiveRun;
  fault?: Fault;
  pictures?: RunPictures & { id: string };
  /** Switches that the run has not saved yet. A resume applies them, also one after a crash. */
  switched?: { id: string; augment: Augment };
}

export const useTraining = create<TrainingState>(() => ({}));

// An import may have brought the pictures that a run lacked.
useDatasets.subscribe(({ importing }) => {
  if (importing && useTraining.getState().fault?.name === "DatasetError")
    useTraining.setState({ fault: undefined });
});

/** `finishing` outlasts a crash that comes before the run has saved it. */
let session: { pause: AbortController; ended: Promise<void>; finishing?: boolean } | undefined;
let storingSwitches = Promise.resolve();

/** With the form's settings, which on a first visit are the quick preset's. */
export const trainSample = (): Promise<void> =>
  start("sample", async () => {
    const { id } = await importSample();
    const { recipe, modelKey } = useTrainForm.getState();
    return { datasetId: id, recipe, modelKey };
  });

export const startRun = (plan: RunPlan): Promise<void> => start("form", async () => plan);

async function start(starting: TrainingState["starting"], makePlan: () => Promise<RunPlan>): Promise<void> {
  if (useTraining.getState().starting) return;
  useTraining.setState({ starting });
  try {
    const id = await runsWorker.create(await makePlan());
    await refreshRuns();
    await resumeRun({ id });
    navigate("train", id);
  } finally {
    useTraining.setState({ starting: undefined });
  }
}

/** Pauses any other run first. Resolves once this one is on its way; a failure appears as `fault`. */
export async function resumeRun(request: TrainRequest): Promise<void> {
  do {
    if (session) await pauseRun();
    await storingSwitches;
  } while (session);
  const pause = new AbortController();
  useTraining.setState({ active: { id: request.id, busy: waiting("Preparing") }, fault: undefined });
  const ended = stayAwake(() => trainAndReport(request, pause.signal)).finally(() => {
    session = undefined;
    useTraining.setState({ active: undefined });
    refreshModels();
  });
  session = { pause, ended };
}

/** Resolves once the run is saved. */
export async function pauseRun(): Promise<void> {
  updateActive({ pausing: true });
  session?.pause.abort();
  await session?.ended;
}

/** Rejects a choice that the run's network cannot take. */
export async function switchAugment(id: string, asked: Augment): Promise<void> {
  const { augment } = parseRecipe({ ...summaryOf(id)?.recipe, augment: asked });
  useTraining.setState({ switched: { id, augment } });
  if (isTraining(id)) return steer({ augment });
  const stored = storingSwitches.then(() => storeSwitches(id));
  storingSwitches = stored.catch(() => {});
  await stored;
}

/** Writes the latest switches into a paused run, so that they outlast a reload. */
async function storeSwitches(id: string): Promise<void> {
  if (useTraining.getState().active?.id === id) await session?.ended;
  const { switched } = useTraining.getState();
  if (switched?.id !== id) return;
  await runsWorker.switchAugment(switched);
  await refreshRuns();
  forgetSavedSwitches(id);
}

export async function finishRun(id: string): Promise<void> {
  const current = session;
  if (!current || !isTraining(id)) return resumeRun({ id, finish: true });
  current.finishing = true;
  await steer({ finish: true }).catch((error) => {
    current.finishing = false;
    throw error;
  });
}

/** If the worker is lost meanwhile, the run goes on in a new one and is steered again there. */
const steer = (steering: Steering) =>
  trainingWorker.steer(steering).catch((error) => {
    if (!(error instanceof WorkerLostError)) throw error;
  });

/** Brings the stored checkpoint up to date, if the run is training. */
export async function saveRun(id: string): Promise<void> {
  if (isTraining(id)) await trainingWorker.saveNow();
}

export async function rescueRun(id: string, as: "weights" | "run"): Promise<void> {
  const file = await trainingWorker.rescue({ id, as });
  saveFile(file.name, file);
}

function isTraining(id: string): boolean {
  const { active } = useTraining.getState();
  return active?.id === id && !active.pausing;
}

const waiting = (activity: string): Activity => ({ activity, done: 0, total: 0 });

const updateActive = (changes: Partial<ActiveRun>) =>
  useTraining.setState(({ active }) => ({ active: active && { ...active, ...changes } }));

async function trainAndReport(request: TrainRequest, signal: AbortSignal): Promise<void> {
  const { id } = request;
  try {
    await trainThroughCrashes(request, signal).finally(refreshRuns);
    useRuns.setState({ ahead: undefined });
  } catch (error) {
    const message = messageOf(error);
    useTraining.setState({ fault: { id, name: (error as Error).name, message } });
    if (useRoute.getState().detail !== id) notify(`Training has stopped. ${message}`, "error");
  }
}

function trainThroughCrashes(asked: TrainRequest, signal: AbortSignal): Promise<void> {
  let request = asked;
  const train = (onSaved: () => void) => {
    const onEvent = (event: RunEvent) => {
      if (event.kind === "saved") {
        // The checkpoint now holds the changes that were asked for.
        request = { id: asked.id };
        onSaved();
      }
      show(asked.id, event);
    };
    const { switched } = useTraining.getState();
    const augment = switched?.id === asked.id ? switched.augment : undefined;
    const finish = request.finish || session?.finishing;
    return trainingWorker.train({ ...request, augment, finish }, { signal, onEvent });
  };
  return throughCrashes(train, signal, () =>
    updateActive({ busy: waiting("Restarting from the last checkpoint"), progress: undefined }),
  );
}

function show(id: string, event: RunEvent): void {
  switch (event.kind) {
    case "busy":
      showInTabTitle(event.activity);
      updateActive({ busy: event });
      break;
    case "progress":
      showInTabTitle(titleAt(id, event.step));
      updateActive({ progress: event, busy: undefined });
      break;
    case "summary":
      useRuns.setState({ ahead: { id, run: event.summary } });
      break;
    case "saved":
      forgetSavedSwitches(id);
      updateActive({ savedStep: event.step });
      break;
    default:
      useTraining.setState(({ pictures }) => ({
        pictures: { ...(pictures?.id === id && pictures), id, [event.kind]: event.preview },
      }));
  }
}

const summaryOf = (id: string) => currentRuns(useRuns.getState())?.find((listed) => listed.id === id)?.run;

function forgetSavedSwitches(id: string): void {
  const { switched } = useTraining.getState();
  const run = summaryOf(id);
  if (switched?.id !== id || !run) return;
  const isSaved = JSON.stringify(latestAugment(run.recipe)) === JSON.stringify(switched.augment);
  if (isSaved) useTraining.setState({ switched: undefined });
}

function titleAt(id: string, step: number): string {
  const run = summaryOf(id);
  const steps = run && plannedSteps(run.recipe);
  const gain = run && scoreOf(run)?.gain;
  const done = steps ? `${Math.floor((100 * step) / steps)}%` : `Step ${step}`;
  return gain === undefined ? done : `${done} · ${gain < 0 ? "" : "+"}${gain.toFixed(2)} dB`;
}
