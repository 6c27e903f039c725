// A study's report, for a terminal and for scripts.
import type { Study } from "../recipe/study";
import type { StudyReport } from "../training/study-report";
import { studyTable } from "../training/tables";
import { columns } from "./text";

export const studyLines = (report: StudyReport): string[] =>
  report.rows.length > 0 ? columns(studyTable(report)) : [];

/** Each arm's PSNR in the first test, with its last weights. What is not known yet is null. */
export function armsOf({ arms, tests }: Study, { rows }: StudyReport) {
  return arms.map(({ name }) => {
    const row = rows.find(
      ({ arm, test, metric }) => arm === name && test === tests[0].name && metric === "psnr",
    );
    const difference =
      row?.last.verdict === "baseline" ? { delta: 0, low: 0, high: 0 } : row?.last.difference;
    const { delta = null, low = null, high = null } = difference ?? {};
    const verdict = row?.last.verdict ?? null;
    return { name, psnr: row?.last.mean ?? null, delta, low, high, verdict, seeds: row?.seeds ?? 0 };
  });
}
