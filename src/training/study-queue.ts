// Works through a study's jobs in turn. All its state is stored, so it goes on wherever it was stopped.
import type { Engine } from "../compute/engine";
import type { AddOnId } from "../metrics/add-ons";
import { addOnsOfMetrics, type MetricChoice } from "../metrics/scorers";
import type { Recipe } from "../recipe/schema";
import { type Job, jobsOf, type Study } from "../recipe/study";
import type { Checkpoint } from "./checkpoint";
import { type EstimateOptions, estimateRun } from "./estimate";
import { freeze, frozenItems } from "./frozen-items";
import { chooseItems, type RunSets } from "./run-items";
import { DivergenceError, type RunContext, type RunData } from "./run-types";
import { addOnsFor, type StartingModel, startCheckpoint } from "./start";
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
  const start = await jobStarter(store, study, context.data);
  const finished = new Set((await store.results()).map(({ job }) => job));
  const waiting = jobs.filter(({ id }) => !finished.has(id));
  const diverged: string[] = [];
  for (const [index, job] of waiting.entries()) {
    if (options.signal?.aborted) return;
    onJob?.(job, jobs.length - waiting.length + index - diverged.length, jobs.length);
    const folder = store.job(job.id);
    const { release, maps, save } = await folder.claim({});
    try {
      const checkpoint = (await folder.checkpoint()) ?? start(job);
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

/** Makes jobs' first checkpoints on the pictures that the study began with. Others would pass for a difference between arms. */
export async function jobStarter(
  store: StudyStore,
  study: Study,
  data: RunData,
): Promise<(job: Job, init?: StartingModel) => Checkpoint> {
  const earlier = await anyCheckpoint(store, study);
  const sets = earlier && setsIfChanged(study, earlier, data);
  return ({ recipe }, init) => startCheckpoint(recipe, data, init, sets);
}

/** Undefined while the data still gives what it gave to the `earlier` job. */
function setsIfChanged(study: Study, earlier: Checkpoint, data: RunData): RunSets | undefined {
  const pathsNow = (recipe: Recipe) => JSON.stringify(freeze(chooseItems(recipe, data), recipe));
  const [sets, now] = [frozenItems(earlier, data), pathsNow(earlier.recipe)];
  if (JSON.stringify(freeze(sets, earlier.recipe)) === now) return undefined;
  const keepsScale = study.tests.every(
    ({ scale }) => (scale ?? earlier.recipe.scale) === earlier.recipe.scale,
  );
  if (keepsScale && oneJobPerArm(study).every(({ recipe }) => pathsNow(recipe) === now)) return sets;
  throw new Error(
    `Pictures have joined ${data.train.dataset.name} since this study began, so its runs could not be compared. ` +
      "Remove them (in the studio, delete the dataset and drop its first files again), or start a new study.",
  );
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
