// What a study's finished runs say, as a table and as curves. An unfinished study reports what it has.
import type { MetricName } from "../metrics/evaluate";
import { type Difference, mean, pairedDifference, type Spread, spread } from "../metrics/statistics";
import { jobsOf, type Study } from "../recipe/study";
import type { JobResult } from "./study-job";

export type Verdict = "baseline" | "better" | "worse" | "no clear difference" | "too few seeds";

export interface Outcome {
  /** Over the arm's finished seeds. */
  mean: number;
  /** Over the seeds that both arms have finished. Absent for a baseline. */
  difference?: Difference;
  verdict: Verdict;
}

export interface StudyRow {
  test: string;
  protocol: string;
  metric: MetricName;
  arm: string;
  versus: string;
  seeds: number;
  /** For the weights at the end, and for those at the top of the validation curve. */
  last: Outcome;
  best: Outcome;
}

export interface StudyReport {
  finished: number;
  total: number;
  /** By test, then metric, then arm. */
  rows: StudyRow[];
  /** Each arm's validation PSNR over its seeds. */
  curves: { arm: string; baseline?: number; points: ({ step: number } & Spread)[] }[];
}

const lowerIsBetter: MetricName[] = ["lpips", "niqe"];

export function reportStudy(study: Study, results: JobResult[]): StudyReport {
  const jobs = jobsOf(study);
  const byArm = new Map(study.arms.map(({ name }) => [name, new Map<number, JobResult>()]));
  for (const { id, arm, recipe } of jobs) {
    const result = results.find(({ job }) => job === id);
    if (!result) continue;
    if (JSON.stringify(result.recipe) !== JSON.stringify(recipe)) {
      throw new Error(
        `The result of ${id} comes from another recipe. Use the same settings, or another folder.`,
      );
    }
    byArm.get(arm)?.set(recipe.seed, result);
  }
  const finishedOf = (arm: string) => [...(byArm.get(arm)?.values() ?? [])];

  const rows = study.tests.flatMap(({ name: test }, testIndex) =>
    study.metrics.flatMap((metric) =>
      study.arms.flatMap(({ name: arm, versus = study.arms[0].name }): StudyRow[] => {
        const own = finishedOf(arm);
        if (own.length === 0) return [];
        const outcome = (which: "last" | "best"): Outcome => {
          const scoreOf = (result: JobResult) => result.tests[testIndex][which][metric] as number;
          const average = mean(own.map(scoreOf));
          if (versus === arm) return { mean: average, verdict: "baseline" };
          const pairs = own.flatMap((result) => {
            const other = byArm.get(versus)?.get(result.recipe.seed);
            return other ? [[scoreOf(result), scoreOf(other)]] : [];
          });
          return { mean: average, ...compare(pairs, metric) };
        };
        const { protocol } = own[0].tests[testIndex];
        return [
          {
            test,
            protocol,
            metric,
            arm,
            versus,
            seeds: own.length,
            last: outcome("last"),
            best: outcome("best"),
          },
        ];
      }),
    ),
  );
  const curves = study.arms.map(({ name }) => ({ arm: name, ...curveOf(finishedOf(name)) }));
  return {
    finished: study.arms.flatMap(({ name }) => finishedOf(name)).length,
    total: jobs.length,
    rows,
    curves,
  };
}

function compare(pairs: number[][], metric: MetricName): Omit<Outcome, "mean"> {
  if (pairs.length === 0) return { verdict: "too few seeds" };
  const difference = pairedDifference(
    pairs.map(([own]) => own),
    pairs.map(([, other]) => other),
  );
  if (pairs.length === 1) return { difference, verdict: "too few seeds" };
  if (!difference.clear) return { difference, verdict: "no clear difference" };
  return {
    difference,
    verdict: difference.delta < 0 === lowerIsBetter.includes(metric) ? "better" : "worse",
  };
}

function curveOf(results: JobResult[]): Omit<StudyReport["curves"][number], "arm"> {
  const [first] = results;
  const points = (first?.curves.validation ?? []).map(({ step }) => {
    const atStep = results.flatMap(({ curves }) => curves.validation.filter((point) => point.step === step));
    return { step, ...spread(atStep.map(({ psnr }) => psnr)) };
  });
  return { baseline: first?.curves.live?.baseline.psnr, points };
}
