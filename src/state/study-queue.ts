// The studies that this tab works through, one run at a time.

import type { Curves } from "../training/checkpoint";
import type { ListedStudy, StudyEvent, StudyPlan } from "../worker/studies-api";
import type { Activity } from "../worker/task";
import { createForTheTab } from "./for-the-tab";
import { showInTabTitle, stayAwake } from "./long-work";
import { throughCrashes } from "./recovery";
import { navigate } from "./route";
import { messageOf, notify, showFailure } from "./toasts";
import { connect } from "./worker-client";

export const studiesWorker = connect("studies", "library");
export const studyRunner = connect("studies", "compute");

type EventOf<Kind> = Extract<StudyEvent, { kind: Kind }>;

export interface ActiveStudy {
  id: string;
  current?: EventOf<"job">;
  progress?: EventOf<"progress">;
  /** Set while the run does something other than steps. */
  busy?: Activity;
  curve?: Curves["validation"];
}

interface StudiesState {
  /** The newest first. Unset until the store has answered. */
  studies?: ListedStudy[];
  /** The ids of those that are to run, in order. It belongs to the tab, and outlasts a reload. */
  queue: string[];
  active?: ActiveStudy;
  /** Why a study left the queue unfinished, by its id. */
  faults: Record<string, string | undefined>;
}

export const useStudies = createForTheTab<StudiesState>(
  "study-queue",
  { queue: [], faults: {} },
  { partialize: ({ queue }) => ({ queue }) },
);

let session: { id: string; pause: AbortController; ended: Promise<void> } | undefined;

export async function refreshStudies(): Promise<void> {
  const studies = await studiesWorker.list().catch((error) => {
    showFailure(error);
    return useStudies.getState().studies ?? [];
  });
  useStudies.setState({ studies });
}

export async function startStudy(plan: StudyPlan): Promise<void> {
  const id = await studiesWorker.create(plan);
  await refreshStudies();
  resumeStudy(id);
  navigate("compare", id);
}

export function resumeStudy(id: string): void {
  useStudies.setState(({ queue, faults }) => ({
    queue: [...new Set([...queue, id])],
    faults: { ...faults, [id]: undefined },
  }));
  advanceQueue();
}

const dequeue = (id: string) =>
  useStudies.setState(({ queue }) => ({ queue: queue.filter((other) => other !== id) }));

/** Resolves once the run in hand is saved. The next study in the queue then begins. */
export async function pauseStudy(id: string): Promise<void> {
  dequeue(id);
  if (session?.id !== id) return;
  session.pause.abort();
  await session.ended;
}

export async function deleteStudy(id: string): Promise<void> {
  await pauseStudy(id);
  await studiesWorker.remove({ id });
  await refreshStudies();
  navigate("compare");
}

/** Starts the study at the head of the queue, unless one is running. The page calls it as it loads. */
export function advanceQueue(): void {
  const [id] = useStudies.getState().queue;
  if (session || id === undefined) return;
  const pause = new AbortController();
  const ended = work(id, pause.signal).finally(() => {
    session = undefined;
    useStudies.setState({ active: undefined });
    advanceQueue();
  });
  session = { id, pause, ended };
}

async function work(id: string, signal: AbortSignal): Promise<void> {
  let active: ActiveStudy = { id };
  useStudies.setState({ active });
  const listener = (onSaved: () => void) => (event: StudyEvent) => {
    if (event.kind === "saved") onSaved();
    active = afterEvent(active, event);
    useStudies.setState({ active });
    if (event.kind !== "job") return;
    showInTabTitle(`Run ${event.done + 1} of ${event.total}`);
    refreshStudies();
  };
  const run = (onSaved: () => void) => studyRunner.run({ id }, { signal, onEvent: listener(onSaved) });
  try {
    await stayAwake(() => throughCrashes(run, signal));
  } catch (error) {
    useStudies.setState(({ faults }) => ({ faults: { ...faults, [id]: messageOf(error) } }));
    notify("A study has stopped. The Compare screen says why.");
  }
  if (!signal.aborted) dequeue(id);
  await refreshStudies();
}

function afterEvent(active: ActiveStudy, event: StudyEvent): ActiveStudy {
  switch (event.kind) {
    case "job":
      return { id: active.id, current: event };
    case "progress":
      return { ...active, progress: event, busy: undefined };
    case "busy":
      return { ...active, busy: event };
    case "summary":
      return { ...active, curve: event.summary.curves.validation };
    default:
      return active;
  }
}

/** The estimate for the runs to come, corrected by the pace of the one in hand. */
export function secondsLeft({ current, progress }: ActiveStudy): number | undefined {
  if (!current) return undefined;
  if (!progress?.stepsPerSecond) return current.seconds + current.secondsAfter;
  const correction = progress.steps / progress.stepsPerSecond / current.seconds;
  return progress.secondsLeft + correction * current.secondsAfter;
}
