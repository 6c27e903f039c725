// One importer for a drop, a zip or a directory: pair the files by path, check each, and split them.

import {
  AmbiguousLayoutError,
  DATASET_VERSION,
  type Dataset,
  DatasetError,
  type Item,
  PLAIN,
  type Problem,
  type SourceFile,
} from "./dataset";
import { groupBy } from "./group-by";
import { chooseHoldOut, findLeaks, type SeenItem } from "./hold-out";
import { hasPublishedSplit, layoutName, namedSplit, sceneOf } from "./layouts";
import { distance, sketchOf } from "./likeness";
import { filesAtOnce, MAX_FILES, TOO_MANY_FILES } from "./limits";
import { scaleSettler } from "./lr-scales";
import { mayBeUnrelated } from "./pair-check";
import { type Match, matchAsChosen, pairFiles, problem, trackOf } from "./pairing";
import { type Hints, stemOf } from "./path-hints";
import type { Fault, HrFacts, PictureWork } from "./picture-work";
import { halves } from "./sides";
import { inNameOrder, sift } from "./sift";

export interface ImportOptions {
  work: PictureWork;
  /** The scale of pairs whose paths and sizes leave it open, such as LR pictures that are already enlarged. */
  scale?: number;
  /** One of the choices of an `AmbiguousLayoutError`. */
  layout?: string;
  signal?: AbortSignal;
  /** Counts HR pictures, each with its LR files. */
  onProgress?(done: number, total: number): void;
  /** A small JPEG of the HR picture at `path`. The import waits for a promise. */
  onThumbnail?(path: string, jpeg: Uint8Array): void | Promise<void>;
}

type Checked = Match & { facts: HrFacts | Fault };
type Notes = Pick<Dataset, "problems" | "warnings">;

export async function importDataset(
  name: string,
  files: SourceFile[],
  options: ImportOptions,
): Promise<Dataset> {
  if (files.length > MAX_FILES) throw new DatasetError(TOO_MANY_FILES);
  const { pictures, problems } = sift(files);
  const { matches, unknownLayout, ...notes } = pairFiles(pictures, options.layout);
  notes.problems = [...problems, ...notes.problems];
  if (options.layout !== PLAIN) await askAboutTwinFolders(matches, options.work);
  if (unknownLayout) {
    // It may be meant for another of a command's sets, and this one needs none.
    const reason = `It has no folder or kind of LR named "${options.layout}", so that layout is not used.`;
    notes.warnings.push({ file: name, reason });
  }

  const checked = await checkAll(matches, options);
  if (options.layout === undefined) askAboutUnlikelyPairs(checked);
  const seen = makeItems(checked, notes, options.scale);
  const items = seen.map(({ item }) => item);
  if (items.length === 0) throw nothingUsable(name, notes.problems);

  const heldOut = items.every(({ split }) => split === items[0].split);
  if (heldOut) {
    const chosen = new Set(chooseHoldOut(seen));
    for (const item of items) item.split = chosen.has(item) ? "validation" : "train";
  }
  const layout = layoutName(matches);
  const doubts = heldOut || hasPublishedSplit(layout) ? [] : doubtAboutSplit(items);
  return {
    version: DATASET_VERSION,
    name,
    layout,
    scales: [...new Set(items.flatMap(({ lr }) => Object.keys(lr).map(Number)))].sort(),
    heldOut,
    items,
    problems: inNameOrder(notes.problems),
    warnings: [...notes.warnings, ...doubts, ...findLeaks(seen)],
  };
}

/** Two folders with the same names may be two clips of numbered frames, or pairs. A look at one name tells. */
async function askAboutTwinFolders(matches: Match[], work: PictureWork): Promise<void> {
  if (matches.some(({ lrs }) => lrs.length > 0)) return;
  const files = matches.map(({ hr }) => hr.file);
  const choices: string[] = [];
  for (const folder of halves(files)) {
    const twins = matchAsChosen(files, folder).matches.filter(({ lrs }) => lrs.length === 1);
    if (2 * twins.length < 0.8 * files.length) continue;
    const facts = await check(twins[twins.length >> 1], work, false);
    if ("fault" in facts || "fault" in facts.lrs[0]) continue;
    if (distance(facts.signature, facts.lrs[0].signature) <= 0.3) choices.push(folder);
  }
  if (choices.length === 0) return;
  throw new AmbiguousLayoutError(
    `Two folders hold the same pictures. Name the one with the LR versions, or take all as plain HR pictures.`,
    [...choices, PLAIN],
  );
}

/** `High Tatras` and `Low Tatras` are two albums, whose cameras number their pictures alike. */
function askAboutUnlikelyPairs(checked: Checked[]): void {
  const lrs = checked.flatMap(({ lrs }) => lrs);
  if (lrs.some(({ firm }) => firm)) return;
  const facts = checked.flatMap(({ facts }) => ("fault" in facts ? [] : facts.lrs));
  if (2 * facts.filter((lr) => "doubt" in lr && mayBeUnrelated(lr.doubt)).length <= lrs.length) return;
  throw new AmbiguousLayoutError(
    `Files like ${lrs[0].file.path} are named as LR, but most do not look like their HR pictures. ` +
      "Pair them all the same, or take all as plain HR pictures.",
    [trackOf(lrs[0]), PLAIN],
  );
}

/** An album may be called `Val Gardena`, or `test shots`. */
function doubtAboutSplit(items: Item[]): Problem[] {
  const validation = items.filter(({ split }) => split === "validation");
  if (2 * validation.length <= items.length) return [];
  const reason =
    `By their folders' names, it and ${validation.length - 1} more validate, which leaves only ` +
    `${items.length - validation.length} to train on. If that is not meant, rename the folder.`;
  return [{ file: validation[0].hr, reason }];
}

async function checkAll(
  matches: Match[],
  { work, signal, onProgress, onThumbnail }: ImportOptions,
): Promise<Checked[]> {
  const checked = new Array<Checked>(matches.length);
  const queue = matches.entries();
  let done = 0;
  let failed = false;
  async function lane(): Promise<void> {
    for (const [index, match] of queue) {
      if (failed) return;
      signal?.throwIfAborted();
      const facts = await check(match, work, onThumbnail !== undefined);
      signal?.throwIfAborted();
      if ("thumbnail" in facts && facts.thumbnail) {
        await onThumbnail?.(match.hr.file.path, facts.thumbnail);
        facts.thumbnail = undefined;
      }
      checked[index] = { ...match, facts };
      onProgress?.(++done, matches.length);
    }
  }
  onProgress?.(0, matches.length);
  const lanes = Array.from({ length: lanesFor(matches) }, lane);
  try {
    await Promise.all(lanes);
  } finally {
    // No callback may come after the import has ended, or a store could not clean up behind it.
    failed = true;
    await Promise.allSettled(lanes);
  }
  signal?.throwIfAborted();
  return checked;
}

function lanesFor(matches: Match[]): number {
  const bytesOf = ({ hr, lrs }: Match) => lrs.reduce((sum, { file }) => sum + file.size, hr.file.size);
  return filesAtOnce(matches.reduce((most, match) => Math.max(most, bytesOf(match)), 0));
}

async function check(
  { hr, lrs }: Match,
  work: PictureWork,
  withThumbnail: boolean,
): Promise<HrFacts | Fault> {
  const [hrBytes, ...lrBytes] = await Promise.all([hr, ...lrs].map(readOrFault));
  if ("fault" in hrBytes) return hrBytes;
  const facts = await work.check(
    hrBytes,
    lrBytes.map((bytes) => ("fault" in bytes ? new Uint8Array() : bytes)),
    withThumbnail,
  );
  if ("fault" in facts) return facts;
  return { ...facts, lrs: lrBytes.map((bytes, index) => ("fault" in bytes ? bytes : facts.lrs[index])) };
}

const readOrFault = ({ file }: Hints): Promise<Uint8Array | Fault> =>
  file.read().catch((error: Error) => ({
    fault: error instanceof DatasetError ? error.message : `It cannot be read: ${error.message}`,
  }));

function makeItems(checked: Checked[], { problems, warnings }: Notes, wantedScale?: number): SeenItem[] {
  const sizedLrs = checked.map(({ lrs, facts }) =>
    lrs.flatMap((hints, index) => {
      const lr = "fault" in facts ? { fault: "Its HR picture cannot be used." } : facts.lrs[index];
      if ("fault" in lr) problems.push(problem(hints, lr.fault));
      return "fault" in lr || "fault" in facts ? [] : { hints, lr, hr: facts };
    }),
  );
  const settleScale = scaleSettler(sizedLrs.flat(), wantedScale);
  const byStem = groupBy(checked, ({ hr }) => hr.stem);

  return checked.flatMap(({ hr, lrs, facts }, index) => {
    const lr: Item["lr"] = {};
    for (const sized of sizedLrs[index]) {
      const settled = settleScale(sized);
      if ("fault" in settled) problems.push(problem(sized.hints, settled.fault));
      else lr[settled.scale] = settled.file;
      if ("file" in settled && sized.lr.doubt) warnings.push(problem(sized.hints, sized.lr.doubt));
    }
    if ("fault" in facts || (lrs.length > 0 && Object.keys(lr).length === 0)) {
      problems.push(problem(hr, "fault" in facts ? facts.fault : "Its LR picture cannot be used."));
      return [];
    }
    const { path } = hr.file;
    const { width, height, signature, fingerprint, blank } = facts;
    const name = byStem.get(hr.stem)?.length === 1 ? stemOf(path) : path;
    const looks = !blank && { fingerprint, sketch: sketchOf(signature) };
    return {
      item: { name, split: namedSplit(hr), hr: path, lr, width, height, ...looks },
      scene: sceneOf(hr),
      signature,
      blank,
    };
  });
}

function nothingUsable(name: string, problems: Problem[]): DatasetError {
  const telling = problems.find(({ reason }) => !/^Its [HL]R picture cannot|^It is not a PNG/.test(reason));
  const remedy = telling
    ? `${telling.file}: ${telling.reason}`
    : "Bring a folder or zip of PNG, JPEG, WebP, BMP or TIFF pictures.";
  return new DatasetError(`${name} has no usable picture. ${remedy}`);
}
