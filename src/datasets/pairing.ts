// Finds the LR files of each HR picture from paths alone: by name, never by position.

import { EMPTY_FILE } from "../image/formats";
import { AmbiguousLayoutError, PLAIN, type Problem, type SourceFile } from "./dataset";
import { groupBy } from "./group-by";
import {
  foldersOf,
  type Hints,
  isNumbered,
  promisesBicubic,
  type Reading,
  readHints,
  splitScaleSuffix,
} from "./path-hints";
import { wordsForSides } from "./sides";

export const MAX_SCALE = 4;

export interface Match {
  hr: Hints;
  lrs: Hints[];
}

export interface Pairing {
  matches: Match[];
  problems: Problem[];
  warnings: Problem[];
  /** Whether a layout was chosen that names nothing among these files. */
  unknownLayout?: boolean;
}

export function pairFiles(files: SourceFile[], choice?: string): Pairing {
  if (choice === PLAIN) {
    return {
      matches: files.map((file) => ({ hr: readHints(file, 0), lrs: [] })),
      problems: [],
      warnings: [],
    };
  }
  const { all, matches, unmatched, unknownLayout } = matchAsChosen(files, choice);
  if (all.length > 0 && all.every(({ role, firm }) => role === "lr" && firm)) {
    throw new AmbiguousLayoutError(
      `All the pictures are named as LR, like ${files[0].path}. Bring their HR pictures too, or take them as HR.`,
      [PLAIN],
    );
  }
  const problems = [...unmatched, ...keepOneTrack(matches, choice)];
  const { kept, orphans, warnings } = findOrphans(matches);
  return { matches: kept, problems: [...problems, ...orphans], warnings, unknownLayout };
}

/** A choice names either a kind of LR that has partners already, or the folder that holds LR. */
export function matchAsChosen(files: SourceFile[], choice?: string) {
  const numbered = isNumbered(files);
  function match(folderWords?: Reading["folderWords"]) {
    const all = withoutStrayWords(readAllHints(files, { numbered, folderWords }));
    return { all, ...matchByName(all), unknownLayout: false };
  }
  const asNamed = match();
  const lrs = asNamed.matches.flatMap(({ lrs }) => lrs);
  if (choice === undefined || lrs.some((lr) => trackOf(lr) === choice)) return asNamed;
  const sides = lrs.length === 0 && wordsForSides(files, choice);
  if (sides) return match(sides);
  if (files.some(({ path }) => foldersOf(path).includes(choice))) return match(new Map([[choice, ["lr"]]]));
  return { ...asNamed, unknownLayout: true };
}

/** A folder around all the files ("HR project") tells none apart, and counts only when nothing else does. */
function readAllHints(files: SourceFile[], reading: Reading): Hints[] {
  const first = foldersOf(files[0]?.path ?? "");
  const isShared = (depth: number) => {
    const start = `${first.slice(0, depth + 1).join("/")}/`;
    return files.every(({ path }) => path.startsWith(start));
  };
  let outer = 0;
  while (outer < first.length && isShared(outer)) outer++;
  const hints = files.map((file) => readHints(file, outer, reading));
  const hasBoth = hints.some(({ role }) => role === "lr") && hints.some(({ role }) => role !== "lr");
  return hasBoth ? hints : files.map((file) => readHints(file, 0, reading));
}

/** "Low" and "high" mark pairs in a set that is named that way, but not two photos of the tide. */
function withoutStrayWords(all: Hints[]): Hints[] {
  if (2 * all.filter(({ roleInName }) => roleInName).length >= all.length) return all;
  return all.map((hints) =>
    hints.roleInName && !hints.firm
      ? { ...hints, role: undefined, roleInName: false, name: hints.stem }
      : hints,
  );
}

function matchByName(all: Hints[]): { matches: Match[]; unmatched: Problem[] } {
  const findPartner = partnerFinder(all);
  const links = all.flatMap((lr) => (lr.role === "hr" ? [] : (findPartner(lr) ?? [])));
  const linksOf = groupBy(links, ({ hr }) => hr);
  const linked = new Set(links.map(({ lr }) => lr.file));
  const pairedFolders = new Set(links.map(({ lr }) => folderOf(lr)));

  const matches: Match[] = [];
  const unmatched: Problem[] = [];
  for (const hints of all.filter(({ file }) => !linked.has(file))) {
    if (hints.role === "lr" && (hints.firm || pairedFolders.has(folderOf(hints)))) {
      unmatched.push(orphan(hints, "It is an LR picture with no HR picture of the same name. Add that one."));
    } else {
      matches.push({ hr: hints, lrs: linksOf.get(hints)?.map(({ lr }) => lr) ?? [] });
    }
  }
  return { matches, unmatched };
}

function partnerFinder(all: Hints[]): (lr: Hints) => { hr: Hints; lr: Hints } | undefined {
  const hrs = all.filter(({ role }) => role !== "lr");
  const named = hrs.flatMap((hr) => [...new Set([hr.stem, hr.name])].map((name) => ({ hr, name })));
  const inScope = groupBy(named, ({ hr, name }) => `${hr.scope}//${name}`);
  const inSplit = groupBy(named, ({ hr, name }) => `${hr.split}//${name}`);
  const scopes = new Set(hrs.map(({ scope }) => scope));
  const strays = all.filter(({ role, firm, scope }) => role === "lr" && firm && !scopes.has(scope));
  const alike = scopesByEnding(strays, hrs);
  const taken = new Set(alike.values());

  function lookUp(lr: Hints, name: string): Hints | undefined {
    if (scopes.has(lr.scope)) return aptest(lr, inScope.get(`${lr.scope}//${name}`));
    if (!lr.firm) return undefined;
    const near = alike.has(lr.scope) ? inScope.get(`${alike.get(lr.scope)}//${name}`) : undefined;
    if (near && near[0].hr.split === lr.split) return aptest(lr, near);
    // The folders are named unlike ("frames" and "small_lr"), so only a unique name will do.
    const anywhere = inSplit.get(`${lr.split}//${name}`);
    return anywhere?.length === 1 && !taken.has(anywhere[0].hr.scope) ? anywhere[0].hr : undefined;
  }

  function aptest(lr: Hints, candidates: { hr: Hints }[] = []): Hints | undefined {
    const aptness = (hr: Hints) =>
      4 * Number(hr.scale === lr.scale && lr.scale !== undefined) +
      2 * Number(hr.firm) +
      Number(fileNameOf(hr) === fileNameOf(lr));
    return candidates.map(({ hr }) => hr).sort((a, b) => aptness(b) - aptness(a))[0];
  }

  return (lr) => {
    const hr = lr.role === "lr" ? (lookUp(lr, lr.stem) ?? lookUp(lr, lr.name)) : undefined;
    if (hr) return { hr, lr };
    const short = splitScaleSuffix(lr.name);
    const hrOfShort = short && lookUp(lr, short.name);
    return hrOfShort && { hr: hrOfShort, lr: { ...lr, scale: lr.scale ?? short.scale } };
  };
}

/** For each LR scope, the HR scope that alone shares the longest ending with it: `two/a/b` finds `one/a/b`. */
function scopesByEnding(lrs: Hints[], hrs: Hints[]): Map<string, string> {
  const scopesOf = (some: Hints[]) => [...new Set(some.map(({ scope }) => scope))];
  const endingsOf = (scope: string) => scope.split("/").map((_, at, words) => words.slice(at).join("/"));
  const endings = scopesOf(hrs).flatMap((scope) => endingsOf(scope).map((ending) => ({ scope, ending })));
  const byEnding = groupBy(endings, ({ ending }) => ending);
  const found = new Map<string, string>();
  for (const scope of scopesOf(lrs)) {
    const sharers = endingsOf(scope)
      .map((ending) => byEnding.get(ending))
      .find(Boolean);
    if (sharers?.length === 1) found.set(scope, sharers[0].scope);
  }
  return found;
}

/** Leaves each match at most one LR file for each named scale. */
function keepOneTrack(matches: Match[], choice?: string): Problem[] {
  const problems: Problem[] = [];
  for (const match of matches) {
    const byScale = groupBy(match.lrs, ({ scale }) => scale);
    match.lrs = [];
    for (const [scale = 1, rivals] of byScale) {
      if (scale > MAX_SCALE) {
        problems.push(
          ...rivals.map((lr) => problem(lr, `It is for ×${scale}; scales go up to ×${MAX_SCALE}.`)),
        );
        continue;
      }
      const tracks = [...new Set(rivals.map(trackOf))];
      const chosen = tracks.length === 1 ? rivals[0] : rivals.find((lr) => trackOf(lr) === choice);
      if (!chosen) {
        throw new AmbiguousLayoutError(
          `${match.hr.file.path} has ${tracks.length} LR versions at one scale.`,
          tracks,
        );
      }
      match.lrs.push(chosen);
      const others = rivals.filter((lr) => lr !== chosen);
      problems.push(...others.map((lr) => problem(lr, `Its HR picture is paired with ${chosen.file.path}.`)));
    }
  }
  return problems;
}

/** An HR picture without LR files is an orphan among real pairs, since bicubic would not resemble them. */
function findOrphans(matches: Match[]): { kept: Match[]; orphans: Problem[]; warnings: Problem[] } {
  const paired = matches.filter(({ lrs }) => lrs.length > 0);
  const pairsAreReal = paired.some(({ lrs }) => !lrs.every(promisesBicubic));
  const byName = new Map(paired.map(({ hr }) => [`${hr.scope}//${hr.name}`, hr]));
  const pairedIn = groupBy(paired, ({ hr }) => folderOf(hr));
  const allIn = groupBy(matches, ({ hr }) => folderOf(hr));
  const orphans: Problem[] = [];
  const warnings: Problem[] = [];

  function whyUnusable(hr: Hints): string | undefined {
    const rival = byName.get(`${hr.scope}//${hr.name}`);
    if (rival) return `It is another version of ${rival.file.path}, which has the LR picture.`;
    const neighbours = pairedIn.get(folderOf(hr)) ?? [];
    const amongPairs = 2 * neighbours.length >= (allIn.get(folderOf(hr))?.length ?? 0);
    // SelfExSR keeps other methods' results beside each pair: `img_001_SRF_4_SRCNN`.
    const unmarked = byName.get(`${hr.scope}//${hr.name.replace(/_[a-z+]+$/, "")}`);
    if (!hr.role && unmarked?.roleInName) return "Its name marks it as neither HR nor LR.";
    if (pairsAreReal && (amongPairs || hr.firm))
      return "It has no LR picture of the same name. Add that one.";
    if (amongPairs)
      warnings.push(problem(hr, "It has no LR file, so one is made by bicubic, like the others."));
  }

  const kept = matches.filter(({ hr, lrs }) => {
    const reason = lrs.length === 0 ? whyUnusable(hr) : undefined;
    if (reason) orphans.push(orphan(hr, reason));
    return !reason;
  });
  return { kept, orphans, warnings };
}

export const problem = ({ file }: Hints, reason: string): Problem => ({ file: file.path, reason });
export const folderOf = ({ file }: Hints): string => foldersOf(file.path).join("/");
/** An orphan is never read, but a new partner would not help an empty one. */
const orphan = (hints: Hints, reason: string) => problem(hints, hints.file.size === 0 ? EMPTY_FILE : reason);
export const trackOf = ({ track }: Hints): string => track || "lr";
const fileNameOf = ({ file }: Hints) => file.path.split("/").at(-1);
