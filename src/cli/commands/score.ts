import type { Pair, Problem, SourceFile } from "../../datasets/dataset";
import { groupBy } from "../../datasets/group-by";
import { fold, stemOf } from "../../datasets/path-hints";
import { decodePicture } from "../../image/codec";
import { PictureError } from "../../image/formats";
import { evaluatePairs, unchanged } from "../../metrics/evaluate";
import { checkSameSize, resolveProtocol } from "../../metrics/protocol";
import { Device } from "../device";
import type { MetricFlags } from "../flags";
import { sayProblems, showCount } from "../progress";
import { listPictures } from "../read-pictures";
import type { Report } from "../report";
import { evaluationLines, withScorers } from "../scores";

type Match = [picture: SourceFile, reference: SourceFile];

export async function score(paths: string[], flags: MetricFlags & { reference?: string }): Promise<Report> {
  const { metrics, reference, border = 0 } = flags;
  const compared = metrics.find((metric) => metric !== "niqe");
  if (compared && reference === undefined) {
    throw new Error(
      `${compared.toUpperCase()} compares with the originals. Give them as --reference, or use --metrics niqe.`,
    );
  }
  const { pictures, problems } = await listPictures(paths);
  const matches =
    reference === undefined
      ? pictures.map((file): Match => [file, file])
      : matchByName(pictures, (await listPictures([reference])).pictures, problems);

  const unmatched = problems.length;
  const evaluation = await withScorers(flags, new Device(flags.backend), (scorers) => {
    problems.length = unmatched; // A second try meets the same files.
    return evaluatePairs(decoded(matches, problems, compared !== undefined), unchanged, {
      protocol: resolveProtocol(flags.protocol, { task: "sr", scale: 1, border }),
      metrics,
      scorers,
      onProgress: (done) => showCount("Scoring", done, matches.length),
    });
  }).finally(() => sayProblems("Skipped", problems));
  return { json: { ...evaluation, problems }, lines: evaluationLines(evaluation, metrics) };
}

/** One picture and one reference need no common name. */
function matchByName(pictures: SourceFile[], references: SourceFile[], problems: Problem[]): Match[] {
  if (pictures.length === 1 && references.length === 1) return [[pictures[0], references[0]]];
  const nameOf = ({ path }: SourceFile) => fold(stemOf(path));
  const byName = groupBy(references, nameOf);
  const matches = pictures.flatMap((picture): Match[] => {
    const named = byName.get(nameOf(picture)) ?? [];
    const inLikeFolder = named.filter(({ path }) => innerFolder(path) === innerFolder(picture.path));
    const found = named.length > 1 ? inLikeFolder : named;
    if (found.length === 1) return [[picture, found[0]]];
    const reason =
      named.length === 0
        ? "No reference has its name."
        : "Several references have its name. Name their folder as --reference.";
    problems.push({ file: picture.path, reason });
    return [];
  });
  const matched = new Set(matches.map(([, reference]) => reference));
  for (const { path } of references.filter((reference) => !matched.has(reference)))
    problems.push({ file: path, reason: "No picture was matched with this reference." });
  return matches;
}

/** The folders below the one that the user named. */
const innerFolder = (path: string) => fold(path.split("/").slice(1, -1).join("/"));

async function* decoded(matches: Match[], problems: Problem[], compared: boolean): AsyncGenerator<Pair> {
  const decode = async (file: SourceFile) =>
    decodePicture(await file.read()).catch((error) => {
      if (!(error instanceof PictureError)) throw error;
      problems.push({ file: file.path, reason: error.message });
    });
  for (const [picture, reference] of matches) {
    const input = await decode(picture);
    const target = reference === picture ? input : await decode(reference);
    if (!input || !target) continue;
    try {
      if (compared) checkSameSize(input, target);
    } catch (error) {
      problems.push({ file: picture.path, reason: (error as Error).message });
      continue;
    }
    yield { name: stemOf(picture.path), input, target };
  }
}
