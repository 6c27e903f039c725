import type { Study } from "../recipe/study";
import type { JobResult } from "../training/study-job";
import { type ByteStore, claim, type Release, within } from "./byte-store";
import { Collection, newId, readRecord, record, SUMMARY } from "./records";
import { type DataIds, RunFolder } from "./runs";

const RESULT = "result.json";

/** A study's jobs, each in a folder of its own, so that the folders of several shards merge by copying. */
export class StudyFolder {
  constructor(private readonly store: ByteStore) {}

  job(id: string): RunFolder<object> {
    return new RunFolder(within(this.store, `jobs/${id}`));
  }

  async results(): Promise<JobResult[]> {
    const ids = await this.store.list("jobs");
    const stored = await Promise.all(ids.map((id) => readRecord(this.store, `jobs/${id}/${RESULT}`)));
    // Loaded late because it brings the trainer, which a page that only lists things must not wait for.
    const { parseJobResult } = await import("../training/study-job");
    return stored.filter(Boolean).map(parseJobResult);
  }

  saveResult(result: JobResult): Promise<void> {
    return this.store.put([record(`jobs/${result.job}/${RESULT}`, result)]);
  }

  /** Makes the caller the one who works through the study, and keeps others from deleting it. */
  claim(): Promise<Release> {
    return claim(this.store, "study");
  }
}

export interface StoredStudy extends DataIds {
  name: string;
  study: Study;
}

export class Studies extends Collection<StoredStudy> {
  constructor(store: ByteStore) {
    super(store, "study");
  }

  async add(study: StoredStudy): Promise<string> {
    const id = newId();
    await this.folder(id).put([record(SUMMARY, study)]);
    return id;
  }

  /** For its writer, to point a study to other copies of its datasets. */
  async relink(id: string, ids: DataIds): Promise<void> {
    const { name, study } = await this.summary(id);
    await this.folder(id).put([record(SUMMARY, { name, study, ...ids })]);
  }

  open(id: string): StudyFolder {
    return new StudyFolder(this.folder(id));
  }
}
