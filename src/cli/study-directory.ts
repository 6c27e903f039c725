import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type Job, jobsOf, parseStudy, type Study } from "../recipe/study";
import type { ByteStore } from "../storage/byte-store";
import { diskBytes } from "../storage/disk-node";
import { readRecord, record } from "../storage/records";
import { StudyFolder } from "../storage/studies";
import type { Checkpoint } from "../training/checkpoint";
import { reportStudy, type StudyReport } from "../training/study-report";
import { studyCsv, studyMarkdown } from "../training/tables";
import type { DataFlags } from "./flags";
import { refuseToReplace } from "./output-files";
import { readJson } from "./read-input";
import { jsonFile, utf8 } from "./text";

const DESIGN = "study.json";
const DATA = "data.json";
const tables = { "results.csv": studyCsv, "results.md": studyMarkdown };

/** Names only, because shards may find the same pictures in different places. */
function dataNames({ data = [], val }: DataFlags): string {
  const named = (paths: string[]) => paths.map((path) => basename(resolve(path))).join(" + ");
  return val ? `${named(data)}, validated on ${named(val)}` : named(data);
}

/** More seeds extend a study. Any other change would mix two studies' runs. */
const essence = (study: Study) =>
  JSON.stringify([jobsOf({ ...study, seeds: 1 }), study.tests, study.metrics]);

/** A study in a folder that the user named. Several shards may share it. */
export class StudyDirectory {
  readonly folder: StudyFolder;
  private readonly bytes: ByteStore;

  constructor(
    readonly path: string,
    readonly design: Study,
  ) {
    this.bytes = diskBytes(path);
    this.folder = new StudyFolder(this.bytes);
  }

  async refuseIfOther(flags: DataFlags): Promise<void> {
    if (!existsSync(join(this.path, DESIGN))) refuseToReplace(this.path, [DATA, ...Object.keys(tables)]);
    const refusal = (difference: string) =>
      new Error(`${this.path} holds a study ${difference}. Use the same flags as before, or another --out.`);
    const stored = (await this.bytes.get(DESIGN)) && (await readJson(join(this.path, DESIGN), parseStudy));
    if (stored && essence(stored) !== essence(this.design)) throw refusal("with other settings");
    const names = await readRecord<string>(this.bytes, DATA);
    if (flags.data && names !== undefined && names !== dataNames(flags)) throw refusal(`on ${names}`);
  }

  async unfinished(jobs: Job[]): Promise<Job[]> {
    const done = new Set((await this.folder.results()).map(({ job }) => job));
    return jobs.filter(({ id }) => !done.has(id));
  }

  begin(flags: DataFlags): Promise<void> {
    return this.bytes.put([[DESIGN, jsonFile(this.design)], record(DATA, dataNames(flags))]);
  }

  /** Gives the job this checkpoint to start from, unless it has begun. */
  async seed({ id }: Job, start: Checkpoint): Promise<void> {
    const run = this.folder.job(id);
    const writer = await run.claim({});
    try {
      if (!(await run.checkpoint())) await writer.save(start);
    } finally {
      await writer.release();
    }
  }

  /** Writes the table of what has finished so far. */
  async report(): Promise<StudyReport> {
    const report = reportStudy(this.design, await this.folder.results());
    const written = Object.entries(tables).map(([name, write]) => [name, utf8(write(report))] as const);
    await this.bytes.put([[DESIGN, jsonFile(this.design)], ...written]);
    return report;
  }
}
