import { join } from "node:path";
import type { Engine } from "../../compute/engine";
import type { LpipsNet } from "../../metrics/backbones";
import { loadScorers } from "../../metrics/scorers";
import { changeStudy, type Job, jobsOf, parseStudy, type Study, shardOf } from "../../recipe/study";
import { presetStudy, studyPresets } from "../../recipe/study-presets";
import { InUseError } from "../../storage/byte-store";
import { diskBytes } from "../../storage/disk-node";
import { StudyFolder } from "../../storage/studies";
import { chooseItems } from "../../training/run-items";
import { DivergenceError } from "../../training/run-types";
import { addOnsOfStudy, checkStudy, estimateArms, runQueue } from "../../training/study-queue";
import { reportStudy } from "../../training/study-report";
import { studyCsv, studyMarkdown } from "../../training/tables";
import { addOnFolderWith } from "../add-on-folder";
import { Device } from "../device";
import type { RecipeFlags } from "../flags";
import { catchInterruption } from "../interruption";
import { say, sayProblems } from "../progress";
import { readJson } from "../read-input";
import { recipeChanges } from "../recipe-changes";
import { Interruption, type Report } from "../report";
import { openRunData } from "../run-data";
import type { RunSettings } from "../run-directory";
import { runProgress } from "../run-events";
import { armsOf, studyLines } from "../study-table";
import { clock, counted, jsonFile, utf8 } from "../text";

interface StudyFlags extends RecipeFlags, RunSettings {
  out?: string;
  seeds?: number;
  shard?: [part: number, parts: number];
  lpipsNet: LpipsNet;
  dryRun?: boolean;
}

const DESIGN = "study.json";

export async function study(flags: StudyFlags): Promise<Report> {
  const design = changeStudy(await baseStudy(flags), recipeChanges(flags), flags.seeds);
  const [part, parts] = flags.shard ?? [1, 1];
  const share = shardOf(jobsOf(design), part, parts);
  if (flags.dryRun) {
    const { seconds, lines } = await plan(design, share, await new Device(flags.backend).engine(), flags);
    return { json: { arms: design.arms.map(({ name }) => ({ name })), runs: share.length, seconds }, lines };
  }
  const { out } = flags;
  if (out === undefined) throw new Error("The study needs a folder. Name one with --out.");

  const bytes = diskBytes(out);
  const folder = new StudyFolder(bytes);
  if (await bytes.get(DESIGN)) refuseOther(await readJson(join(out, DESIGN), parseStudy), design, out);
  const done = new Set((await folder.results()).map(({ job }) => job));
  const jobs = share.filter(({ id }) => !done.has(id));
  const error = jobs.length > 0 ? await trainJobs(design, jobs, out, flags) : undefined;

  const report = reportStudy(design, await folder.results());
  await bytes.put([
    ["results.csv", utf8(studyCsv(report))],
    ["results.md", utf8(studyMarkdown(report))],
  ]);
  const { finished, total, rows } = report;
  const where = `${finished} of ${counted(total, "run")} finished. The table is in ${join(out, "results.md")} and .csv.`;
  return {
    json: { arms: armsOf(design, report), finished, total, rows },
    lines: [...studyLines(report), where],
    error,
  };
}

async function baseStudy({ preset, recipe }: StudyFlags): Promise<Study> {
  if (preset !== undefined) return presetStudy(preset);
  if (recipe !== undefined) return readJson(recipe, parseStudy);
  throw new Error('Name the study with --preset or --recipe. "sr-studio list studies" shows the presets.');
}

/** More seeds extend a study. Any other change would mix two studies' runs. */
function refuseOther(stored: Study, design: Study, out: string): void {
  const essence = (of: Study) => JSON.stringify([jobsOf({ ...of, seeds: 1 }), of.tests, of.metrics]);
  if (essence(stored) === essence(design)) return;
  throw new Error(
    `${out} holds a study with other settings. Use the same flags as before, or another --out.`,
  );
}

async function plan(design: Study, jobs: Job[], engine: Engine, { preset }: StudyFlags) {
  const { title, arms, seeds } = design;
  const paper = preset === undefined ? undefined : studyPresets[preset];
  const secondsOf = await estimateArms(engine, design);
  const seconds = jobs.reduce((sum, { arm }) => sum + (secondsOf.get(arm) ?? 0), 0);
  const lines = [
    `${title}: ${counted(arms.length, "arm")} × ${counted(seeds, "seed")}.`,
    `Arms: ${arms.map(({ name }) => name).join("; ")}.`,
    ...(paper ? [`The paper's data: ${paper.data}`] : []),
    ...(paper?.departures ?? []).map((departure) => `Unlike the paper: ${departure}`),
    `${counted(jobs.length, "run")} to train here, in about ${clock(seconds)} in all.`,
  ];
  return { seconds, lines };
}

/** Gives what kept some jobs from finishing, where the others still make a table. */
async function trainJobs(
  design: Study,
  jobs: Job[],
  out: string,
  flags: StudyFlags,
): Promise<Error | undefined> {
  const { lpipsNet, assets, backend } = flags;
  const addOns = await addOnFolderWith(addOnsOfStudy(design, lpipsNet), assets);
  const data = await openRunData(flags, jobs[0].recipe.scale);
  sayProblems("Skipped", chooseItems(jobs[0].recipe, data).skipped);
  checkStudy(design, data);
  const device = new Device(backend);
  for (const line of (await plan(design, jobs, await device.engine(), flags)).lines) say(line);
  const bytes = diskBytes(out);
  await bytes.put([[DESIGN, jsonFile(design)]]);

  const signal = catchInterruption();
  const onJob = ({ arm, recipe }: Job, done: number, total: number) =>
    say(`Run ${done + 1} of ${total}: ${arm}, seed ${recipe.seed}.`);
  try {
    await device.surviving(async (engine) => {
      const scorers = await loadScorers({ metrics: design.metrics, lpipsNet }, addOns, () => engine);
      const context = { engine, data, addOns, onEvent: runProgress() };
      await runQueue(design, new StudyFolder(bytes), context, { jobs, scorers, signal, onJob });
    });
  } catch (error) {
    if (error instanceof DivergenceError) return error;
    if (!(error instanceof InUseError)) throw error;
    throw new InUseError(
      `Another process is training that run of ${out}. Give each process its own --shard.`,
    );
  }
  if (signal.aborted)
    return new Interruption(signal.reason.signal, "Interrupted, and saved. The same command goes on.");
}
