import { join } from "node:path";
import type { Engine } from "../../compute/engine";
import type { LpipsNet } from "../../metrics/backbones";
import { loadScorers } from "../../metrics/scorers";
import { mergeChanges } from "../../recipe/parse";
import { changeStudy, type Job, jobsOf, parseStudy, type Study, shardOf } from "../../recipe/study";
import { presetStudy, studyPresets } from "../../recipe/study-presets";
import { InUseError } from "../../storage/byte-store";
import { DivergenceError } from "../../training/run-types";
import { fineTuning, type StartingModel } from "../../training/start";
import { addOnsOfStudy, checkStudy, estimateArms, jobStarter, runQueue } from "../../training/study-queue";
import { addOnFolderWith } from "../add-on-folder";
import { Device } from "../device";
import type { InitFlags, RecipeFlags } from "../flags";
import { catchInterruption } from "../interruption";
import { startingModel } from "../load-model";
import { say } from "../progress";
import { readJson } from "../read-input";
import { recipeChanges } from "../recipe-changes";
import { Interruption, type Report } from "../report";
import { openRunData, sayWhatIsLeftOut } from "../run-data";
import type { RunSettings } from "../run-directory";
import { runProgress } from "../run-events";
import { StudyDirectory } from "../study-directory";
import { armsOf, studyLines } from "../study-table";
import { clock, counted } from "../text";

interface StudyFlags extends RecipeFlags, InitFlags, RunSettings {
  out?: string;
  seeds?: number;
  shard?: [part: number, parts: number];
  lpipsNet: LpipsNet;
  dryRun?: boolean;
}

export async function study(flags: StudyFlags): Promise<Report> {
  const init = await startingModel(flags);
  const changes = mergeChanges(recipeChanges(flags), init ? fineTuning(init) : {});
  const design = changeStudy(await baseStudy(flags), changes, flags.seeds);
  const [part, parts] = flags.shard ?? [1, 1];
  const share = shardOf(jobsOf(design), part, parts);
  if (flags.dryRun) {
    const { seconds, lines } = await plan(design, share, await new Device(flags.backend).engine(), flags);
    return { json: { arms: design.arms.map(({ name }) => ({ name })), runs: share.length, seconds }, lines };
  }
  if (flags.out === undefined) throw new Error("The study needs a folder. Name one with --out.");

  const directory = new StudyDirectory(flags.out, design);
  await directory.refuseIfOther(flags);
  const jobs = await directory.unfinished(share);
  const error = jobs.length > 0 ? await trainJobs(directory, jobs, flags, init) : undefined;

  const report = await directory.report();
  const { finished, total, rows } = report;
  const table = join(directory.path, "results.md");
  return {
    json: { arms: armsOf(design, report), finished, total, rows },
    lines: [
      ...studyLines(report),
      `${finished} of ${counted(total, "run")} finished. See ${table} and .csv.`,
    ],
    error,
  };
}

async function baseStudy({ preset, recipe }: StudyFlags): Promise<Study> {
  if (preset !== undefined) return presetStudy(preset);
  if (recipe !== undefined) return readJson(recipe, parseStudy);
  throw new Error('Name the study with --preset or --recipe. "sr-studio list studies" shows the presets.');
}

async function plan(design: Study, jobs: Job[], engine: Engine, { preset }: StudyFlags) {
  const { title, arms, seeds } = design;
  const paper = preset === undefined ? undefined : studyPresets[preset];
  const secondsOf = await estimateArms(engine, design);
  const seconds = jobs.reduce((sum, { arm }) => sum + (secondsOf.get(arm) ?? 0), 0);
  const lines = [
    `${title}: ${counted(arms.length, "arm")} × ${counted(seeds, "seed")}.`,
    `Arms: ${arms.map(({ name }) => name).join("; ")}.`,
    ...(paper ? [`The paper's data: ${paper.data}.`] : []),
    ...(paper?.departures ?? []).map((departure) => `Unlike the paper: ${departure}`),
    `${counted(jobs.length, "run")} to train here, in about ${clock(seconds)} in all.`,
  ];
  return { seconds, lines };
}

/** Gives what kept some jobs from finishing, where the others still make a table. */
async function trainJobs(
  directory: StudyDirectory,
  jobs: Job[],
  flags: StudyFlags,
  init?: StartingModel,
): Promise<Error | undefined> {
  const { design, folder, path } = directory;
  const { lpipsNet, assets, backend } = flags;
  const addOns = await addOnFolderWith(addOnsOfStudy(design, lpipsNet), assets);
  const data = await openRunData(flags, jobs[0].recipe.scale);
  sayWhatIsLeftOut(jobs[0].recipe, data);
  checkStudy(design, data);
  const device = new Device(backend);
  for (const line of (await plan(design, jobs, await device.engine(), flags)).lines) say(line);
  await directory.begin(flags);

  const signal = catchInterruption();
  const onJob = ({ arm, recipe }: Job, done: number, total: number) =>
    say(`Run ${done + 1} of ${total}: ${arm}, seed ${recipe.seed}.`);
  try {
    if (init) {
      const start = await jobStarter(folder, design, data);
      for (const job of jobs) await directory.seed(job, start(job, init));
    }
    await device.surviving(async (onSaved) => {
      const engine = await device.engine();
      const scorers = await loadScorers({ metrics: design.metrics, lpipsNet }, addOns, () => engine);
      const context = { engine, data, addOns, onEvent: runProgress(onSaved) };
      await runQueue(design, folder, context, { jobs, scorers, signal, onJob });
    });
  } catch (error) {
    if (error instanceof DivergenceError) return error;
    if (!(error instanceof InUseError)) throw error;
    throw new InUseError(`Another process is training that run of ${path}. Give each its own --shard.`);
  }
  if (!signal.aborted) return undefined;
  return new Interruption(signal.reason.signal, "Interrupted, and saved. The same command goes on.");
}
