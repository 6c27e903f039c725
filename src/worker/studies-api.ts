import type { AddOnId } from "../metrics/add-ons";
import { loadScorers } from "../metrics/scorers";
import { type Job, jobsOf, type Study } from "../recipe/study";
import type { Listed } from "../storage/records";
import type { DataIds } from "../storage/runs";
import type { StoredStudy } from "../storage/studies";
import { modelOf } from "../training/model-of";
import type { RunEvent } from "../training/run-types";
import { addOnsOfStudy, anyCheckpoint, checkStudy, estimateArms, runQueue } from "../training/study-queue";
import { reportStudy, type StudyReport } from "../training/study-report";
import { studyCsv, studyMarkdown } from "../training/tables";
import { estimating, occupying } from "./device-timing";
import type { ModelKey } from "./model-source";
import { findData, openRunData } from "./run-data";
import { sharedEngine } from "./shared-engine";
import { store } from "./shared-store";
import type { Task } from "./task";

export interface StudyPlan extends DataIds {
  study: Study;
}

export type ListedStudy = Listed<StoredStudy> & { report: StudyReport; addOns: AddOnId[] };

export type StudyEvent =
  | RunEvent
  /** `secondsAfter` is the estimate for the jobs behind this one, and `seconds` that for all of this one. */
  | { kind: "job"; job: Job; done: number; total: number; seconds: number; secondsAfter: number };

/** Both papers' LPIPS. */
const LPIPS_NET = "alex";

export async function list(): Promise<ListedStudy[]> {
  return Promise.all(
    (await store.studies.list()).map(async (stored) => ({
      ...stored,
      report: reportStudy(stored.study, await store.studies.open(stored.id).results()),
      addOns: addOnsOfStudy(stored.study, LPIPS_NET),
    })),
  );
}

/** Rejects if the study cannot run on this data. Gives the add-ons that it needs. */
export async function check({ study, ...ids }: StudyPlan): Promise<AddOnId[]> {
  checkStudy(study, await openRunData(ids));
  return addOnsOfStudy(study, LPIPS_NET);
}

const secondsOfArms = (study: Study) => estimating((engine, timing) => estimateArms(engine, study, timing));

const secondsOf = (jobs: Job[], arms: Map<string, number>) =>
  jobs.reduce((sum, { arm }) => sum + (arms.get(arm) ?? 0), 0);

export const estimate = async (study: Study): Promise<number> =>
  secondsOf(jobsOf(study), await secondsOfArms(study));

export const create = (plan: StudyPlan): Promise<string> =>
  store.studies.add({ ...plan, name: plan.study.title });

/** Until every run has a result, or the call is cancelled, which saves the run in hand. */
export async function run({ id }: { id: string }, { signal, emit }: Task<StudyEvent>): Promise<void> {
  const { study, ...stored } = await store.studies.summary(id);
  const folder = store.studies.open(id);
  const ids = await findData(stored, () => anyCheckpoint(folder, study));
  const release = await folder.claim();
  try {
    if (ids.datasetId !== stored.datasetId || ids.validationId !== stored.validationId)
      await store.studies.relink(id, ids);
    const [engine, data, arms] = await Promise.all([sharedEngine(), openRunData(ids), secondsOfArms(study)]);
    const jobs = jobsOf(study);
    const onJob = (job: Job, done: number, total: number) => {
      const secondsAfter = secondsOf(jobs.slice(jobs.indexOf(job) + 1), arms);
      emit({ kind: "job", job, done, total, seconds: secondsOf([job], arms), secondsAfter });
    };
    const { addOns } = store;
    const scorers = await loadScorers({ metrics: study.metrics, lpipsNet: LPIPS_NET }, addOns, sharedEngine);
    const context = { engine, data, addOns, onEvent: emit };
    await occupying(() => runQueue(study, folder, context, { jobs, scorers, signal, onJob })).finally(
      scorers.dispose,
    );
  } finally {
    await release();
  }
}

export const table = ({ report, format }: { report: StudyReport; format: "csv" | "md" }): string =>
  format === "csv" ? studyCsv(report) : studyMarkdown(report);

/** Stores the first seed's model of each of `arms`, unless it is stored already or has not finished. */
export async function keepModels({ id, arms }: { id: string; arms: string[] }): Promise<ModelKey[]> {
  const { study, name } = await store.studies.summary(id);
  const folder = store.studies.open(id);
  const [results, stored] = await Promise.all([folder.results(), store.models.list()]);
  const keys: ModelKey[] = [];
  for (const job of jobsOf({ ...study, seeds: 1 }).filter(({ arm }) => arms.includes(arm))) {
    const checkpoint =
      results.some((result) => result.job === job.id) && (await folder.job(job.id).checkpoint());
    if (!checkpoint) continue;
    const model = modelOf(checkpoint, "last");
    const title = `${job.arm} · ${name}`;
    const twin = stored.find(
      (other) => other.name === title && JSON.stringify(other.training) === JSON.stringify(model.training),
    );
    keys.push(`stored/${twin?.id ?? (await store.models.add(title, model))}`);
  }
  return keys;
}

export const remove = ({ id }: { id: string }): Promise<void> => store.studies.remove(id);
