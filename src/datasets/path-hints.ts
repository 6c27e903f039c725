// What the words in a picture's path say about it: HR or LR, the scale, the split, and its partner's name.

import type { SourceFile, Split } from "./dataset";

type Role = "hr" | "lr";

export interface Hints {
  file: SourceFile;
  role?: Role;
  /** "LR" leaves no doubt. "Low", "input" or "4x" may name any folder, and count only if partners turn up. */
  firm: boolean;
  roleInName: boolean;
  scale?: number;
  split?: Split;
  /** The folders, without the words that differ between partners. */
  scope: string;
  /** Tells apart several LR versions of one picture, such as `lr_bicubic` and `lr_unknown`. */
  track: string;
  /** The file's name without its extension, and the same without "HR" or "LR". */
  stem: string;
  name: string;
}

/** What holds for a whole set, and no single path shows. */
export interface Reading {
  /** The words to read in place of some folders' names. */
  folderWords?: Map<string, string[]>;
  /** Whether the number in `lr4` counts the pictures, rather than giving the scale. */
  numbered?: boolean;
}

const SYSTEM_NAME =
  /(^|\/)(__macosx|\.ds_store|\._[^/]*|thumbs\.db|desktop\.ini|\.directory|\.git[a-z]*|@eadir|\.ipynb_checkpoints|\.thumbnails|\$recycle\.bin)(\/|$)/i;
/** `alone` matches one word of a folder's name, and the others a file's whole name. */
const ROLE_WORDS = (
  [
    ["hr", true, "hr|gt|hq"],
    ["lr", true, "lr|lq"],
    ["hr", false, "high|sharp|clean|clear|(?:target|original|label|reference)s?"],
    ["lr", false, "low|blur|blurry|blurred|noisy|hazy|degraded|inputs?|small|downscaled|downsampled"],
  ] as const
).map(([role, firm, words]) => ({
  role,
  firm,
  alone: new RegExp(`^(?:${words})$`),
  inName: new RegExp(
    `^(?:(?<before>.*)[ _.-])?(?:${words})(?:(?:[ _-]?x)?(?<scale>\\d))?(?:[ _.-](?<after>.+))?$`,
  ),
  withNumber: new RegExp(`^(?<before>(?:.*[ _.-])?)(?<word>${words})(?<number>\\d+)(?<after>(?:[ _.-].+)?)$`),
}));
const SCALE_WORD = /^(x\d|\dx)$/;
const VARIANT_WORD = /^(bic|bicubic|unknown|mild|difficult|wild|gamma|mod\d+)$/;
const TRAIN_WORD = /^train(ing)?$/;
const VALIDATION_WORD = /^(val|valid|validation|eval|test|testing)$/;
const BENCHMARK_WORD = /^(set5|set14|b100|bsds?100|urban100|manga109|kodak24|live1)$/;

export const isSystemFile = (path: string): boolean => SYSTEM_NAME.test(path);

/** The same for any letter case, and for accents whether composed or not. */
export const fold = (text: string): string => text.toLowerCase().normalize("NFC");

export const foldersOf = (path: string): string[] => path.split("/").slice(0, -1);
export const stemOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1).replace(/\.[^.]*$/, "");

/** `0001x4` and DIV2K's `0001x4m` or `0001x4w2` → `0001` and 4. */
export function splitScaleSuffix(name: string): { name: string; scale: number } | undefined {
  const match = /^(.+?)(?:[ _.-]?x(\d)(?:m|d|w\d?)?|[ _.-](\d)x)$/.exec(name);
  return match ? { name: match[1], scale: Number(match[2] ?? match[3]) } : undefined;
}

/** Whether the LR file is from a set that is known to be made by MATLAB's bicubic. */
export function promisesBicubic({ file, track, roleInName }: Hints): boolean {
  if (/(^|_)bic(ubic)?(_|$)/.test(track)) return true;
  return (
    !roleInName &&
    foldersOf(file.path)
      .flatMap(wordsOf)
      .some((word) => BENCHMARK_WORD.test(word))
  );
}

/**
 * The first `outer` folders say nothing of the role or the scale. Folders outrank file names, because
 * some sets give both sides of a pair the LR file's name.
 */
export function readHints(file: SourceFile, outer: number, { folderWords, numbered }: Reading = {}): Hints {
  const folders = foldersOf(file.path).map((folder) => folderWords?.get(folder) ?? wordsOf(folder));
  const inner = folders.slice(outer);
  const stem = fold(stemOf(file.path));
  const roleFolder = inner.findLast((words) => roleOf(words)?.firm) ?? inner.findLast(roleOf);
  const byFolder = roleFolder && roleOf(roleFolder);
  const inName = readName(stemOf(file.path), byFolder?.role, numbered);
  const byName = !byFolder || (inName?.firm && !byFolder.firm) ? inName : undefined;
  const scaleWord = inner.flat().findLast((word) => SCALE_WORD.test(word));
  const scale = scaleWord?.replace("x", "") ?? inName?.scale;
  const said = byName ?? byFolder;
  const trackWords = [...(roleFolder ?? []), ...folders.flat().filter((word) => VARIANT_WORD.test(word))];
  return {
    file,
    role: said?.role ?? (scaleWord ? "lr" : undefined),
    firm: said?.firm ?? false,
    roleInName: byName !== undefined,
    scale: scale === undefined ? undefined : Number(scale),
    split: folders.map(splitOf).findLast(Boolean),
    scope: scopeOf(folders),
    track: [...new Set(trackWords)]
      .filter((word) => !SCALE_WORD.test(word) && !splitOf([word]) && word !== "div2k")
      .join("_"),
    stem,
    name: inName?.name ?? stem,
  };
}

export const namesRole = (text: string): boolean => roleOf(wordsOf(text)) !== undefined;
export const namesSplit = (word: string): boolean => splitOf([fold(word)]) !== undefined;

/** Whether some pair has a number that is no scale, as `hr1` and `lr1` do. RealSR's `LR4` has its `HR`. */
export function isNumbered(files: SourceFile[]): boolean {
  const roles = new Map<string, Role>();
  for (const { path } of files) {
    const found = readNumber(spellOut(stemOf(path)));
    if (!found || /^[2-4]$/.test(found.number)) continue;
    if ((roles.get(found.name) ?? found.role) !== found.role) return true;
    roles.set(found.name, found.role);
  }
  return false;
}

/** `cat_hr12` is the name `cat_12`, and would be `cat_hr_12` if it were spaced. */
function readNumber(text: string) {
  for (const { role, withNumber } of ROLE_WORDS) {
    const parts = withNumber.exec(text)?.groups;
    if (!parts) continue;
    const { before, word, number, after } = parts;
    return { role, number, name: before + number + after, spaced: `${before}${word}_${number}${after}` };
  }
}

/** The role that a file's name gives, and the name without it. A weak word counts only if the folder agrees. */
function readName(stem: string, byFolder?: Role, numbered = false) {
  const spelt = spellOut(stem);
  const text = (numbered && readNumber(spelt)?.spaced) || spelt;
  return ROLE_WORDS.flatMap(({ role, firm, inName }) => {
    const parts = firm || (byFolder ?? role) === role ? inName.exec(text)?.groups : undefined;
    if (!parts) return [];
    const { before, scale, after } = parts;
    return { role, firm, scale, name: [before, after].filter(Boolean).join("_"), at: before?.length ?? -1 };
  })
    .sort((a, b) => Number(b.firm) - Number(a.firm) || b.at - a.at)
    .at(0);
}

/** Folded, with "HR" and "LR" in one spelling, as words of their own. REDS calls its LR `sharp_bicubic`. */
const spellOut = (text: string): string =>
  fold(text.replace(/(?<=[a-z\d])(?=HR|LR|GT|HQ|LQ)/g, "_"))
    .replace(/(high|hi)[ _-]?(resolution|res|quality)(?![a-z])|ground[ _-]?truth/g, "hr")
    .replace(/(low|lo)[ _-]?(resolution|res|quality)(?![a-z])|sharp(?=_bicubic)/g, "lr");

/** `trainLRbicx4` → train, lr, bic, x4. */
function wordsOf(folder: string): string[] {
  return spellOut(folder)
    .split(/[ _.()-]+/)
    .flatMap(
      (word) =>
        /^(train|valid|val|test)?(hr|gt|hq|lr|lq)(bicubic|bic)?(x\d|mod\d+)?$/.exec(word)?.slice(1) ?? word,
    )
    .filter(Boolean);
}

/** A folder that names both roles, such as `hr_lr_pairs`, has neither. */
function roleOf(words: string[]) {
  const [first, second] = ROLE_WORDS.filter(({ alone }) => words.some((word) => alone.test(word)));
  return second && second.firm === first.firm ? undefined : first;
}

/** Among other words, as in `Kodak Portra 400`, Kodak is a film. */
const namesBenchmark = (words: string[]) =>
  words.join() === "kodak" || words.some((word) => BENCHMARK_WORD.test(word));

function splitOf(words: string[]): Split | undefined {
  const train = words.some((word) => TRAIN_WORD.test(word));
  const validation = words.some((word) => VALIDATION_WORD.test(word));
  if (train) return validation ? undefined : "train";
  return validation || namesBenchmark(words) ? "validation" : undefined;
}

function scopeOf(folders: string[][]): string {
  const differs = (word: string) => roleOf([word]) || SCALE_WORD.test(word) || VARIANT_WORD.test(word);
  return folders
    .map((words) => words.filter((word) => !differs(word)).join("/"))
    .filter((folder, index, all) => folder !== "" && folder !== all[index - 1])
    .join("/");
}
