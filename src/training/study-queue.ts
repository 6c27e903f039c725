// Works through a study's jobs in turn. All its state is stored, so it goes on wherever it was stopped.
import type { Engine } from "../compute/engine";
import type { AddOnId } from "../metrics/add-ons";
import { addOnsOfMetrics, type MetricChoice } from "../metrics/scorers";
import { type Job, jobsOf, type Study } from "../recipe/study";
import type { Checkpoint } from "./checkpoint";
import { type EstimateOptions, estimateRun } from "./estimate";
import { chooseItems, holdsAll } from "./run-items";
import { DivergenceError, type RunContext, type RunData } from "./run-types";
import { addOnsFor } from "./start";
import { type JobOptions, type JobResult, runJob } from "./study-job";

type JobWriter = Pick<RunContext, "maps" | "save"> & { release(): Promise<void> };

/** Where a study keeps its work: storage's `StudyFolder`. */
export interface StudyStore {
  results(): Promise<JobResult[]>;
  saveResult(result: JobResult): Promise<void>;
  job(id: string): {
    claim(details: object): Promise<JobWriter>;
    checkpoint(): Promise<Checkpoint | undefined>;
  };
}

export interface QueueOptions extends Omit<JobOptions, "checkpoint"> {
  /** A shard. By default, all of the study's jobs. */
  jobs?: Job[];
  /** `done` of the `total` jobs had a result before this one. */
  onJob?(job: Job, done: number, total: number): void;
}

/**
 * Runs the jobs that have no result yet, until `signal` pauses it. A job that diverges would do so again, so
 * the others go first and it is reported at the end.
 */
export async function runQueue(
  study: Study,
  store: StudyStore,
  context: Omit<RunContext, "maps" | "save">,
  { jobs = jobsOf(study), onJob, ...options }: QueueOptions = {},
): Promise<void> {
  await refuseOtherPictures(store, study, context.data);
  const finished = new Set((await store.results()).map(({ job }) => job));
  const waiting = jobs.filter(({ id }) => !finished.has(id));
  const diverged: string[] = [];
  for (const [index, job] of waiting.entries()) {
    if (options.signal?.aborted) return;
    onJob?.(job, jobs.length - waiting.length + index - diverged.length, jobs.length);
    const folder = store.job(job.id);
    const { release, maps, save } = await folder.claim({});
    try {
      const checkpoint = await folder.checkpoint();
      const result = await runJob(study, job, { ...context, maps, save }, { ...options, checkpoint });
      if (result) await store.saveResult(result);
    } catch (error) {
      if (!(error instanceof DivergenceError)) throw error;
      diverged.push(`${job.arm}, seed ${job.recipe.seed}: ${error.message}`);
    } finally {
      await release();
    }
  }
  if (diverged.length > 0)
    throw new DivergenceError(`${diverged.join(" ")} Try a new study with lower rates.`);
}

/** That of the first job to have begun. */
export async function anyCheckpoint(store: StudyStore, study: Study): Promise<Checkpoint | undefined> {
  for (const { id } of jobsOf(study)) {
    const checkpoint = await store.job(id).checkpoint();
    if (checkpoint) return checkpoint;
  }
  return undefined;
}

/** Each job chooses its pictures as it begins, so a dataset that changed would pass for a difference between arms. */
async function refuseOtherPictures(store: StudyStore, study: Study, data: RunData): Promise<void> {
  const earlier = await anyCheckpoint(store, study);
  if (!earlier) return;
  const chosen = chooseItems(earlier.recipe, data);
  for (const use of ["train", "validation"] as const) {
    const [{ items }, paths] = [chosen[use], earlier.pictures[use]];
    if (items.length === paths.length && holdsAll(items, paths)) continue;
    throw new Error(
      `The pictures of ${chosen[use].data.dataset.name} have changed since this study began, so its runs ` +
        "could not be compared. Bring back those that it began with, or start a new study.",
    );
  }
}

const oneJobPerArm = (study: Study): Job[] => jobsOf({ ...study, seeds: 1 });

/** Throws, with the remedy, what would otherwise stop the study after hours of work. */
export function checkStudy(study: Study, data: RunData): void {
  for (const { recipe } of oneJobPerArm(study)) {
    for (const { scale = recipe.scale } of study.tests) {
      if (chooseItems({ ...recipe, scale }, data).validation.items.length === 0) {
        throw new Error("A study compares scores, so it needs validation pictures. Add some.");
      }
    }
  }
}

export function addOnsOfStudy(study: Study, lpipsNet: MetricChoice["lpipsNet"]): AddOnId[] {
  const forLosses = oneJobPerArm(study).flatMap(({ recipe }) => addOnsFor(recipe));
  return [...new Set([...forLosses, ...addOnsOfMetrics({ metrics: study.metrics, lpipsNet })])];
}

/** The seconds that each arm's steps take, for one seed. */
export async function estimateArms(
  engine: Engine,
  study: Study,
  options?: EstimateOptions,
): Promise<Map<string, number>> {
  const seconds = new Map<string, number>();
  for (const { arm, recipe } of oneJobPerArm(study))
    seconds.set(arm, (await estimateRun(engine, recipe, options)).seconds);
  return seconds;
}
