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

const SYSTEM_NAME =
  /(^|\/)(__macosx|\.ds_store|\._[^/]*|thumbs\.db|desktop\.ini|\.directory|\.git[a-z]*|@eadir|\.ipynb_checkpoints|\.thumbnails|\$recycle\.bin)(\/|$)/i;
const ROLE_WORDS: { role: Role; firm: boolean; pattern: RegExp }[] = [
  { role: "hr", firm: true, pattern: /^(hr|gt|hq)$/ },
  { role: "lr", firm: true, pattern: /^(lr|lq)$/ },
  { role: "hr", firm: false, pattern: /^(high|sharp|clean|clear|(target|original|label|reference)s?)$/ },
  { role: "lr", firm: false, pattern: /^(low|blur|blurry|blurred|noisy|hazy|degraded|inputs?)$/ },
];
const SCALE_WORD = /^(x\d|\dx)$/;
const VARIANT_WORD = /^(bic|bicubic|unknown|mild|difficult|wild|gamma|mod\d+)$/;
const TRAIN_WORD = /^train(ing)?$/;
const VALIDATION_WORD = /^(val|valid|validation|eval|test|testing)$/;
const BENCHMARK_WORD = /^(set5|set14|b100|bsds?100|urban100|manga109|kodak|kodak24|live1)$/;
const ROLE_IN_NAME = [
  /^(?<name>.+)[ _.-](?<word>hr|gt|hq|lr|lq)(?:[ _-]?x|)(?<scale>\d)?$/,
  /^(?<word>hr|gt|hq|lr|lq)[ _-](?<name>.+)$/,
];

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
 * some sets give both sides of a pair the LR file's name. A folder named `lrFolder` is taken as "LR".
 */
export function readHints(file: SourceFile, outer: number, lrFolder?: string): Hints {
  const folders = foldersOf(file.path).map((folder) => (folder === lrFolder ? ["lr"] : wordsOf(folder)));
  const inner = folders.slice(outer);
  const stem = fold(stemOf(file.path));
  const inName = ROLE_IN_NAME.map((pattern) => pattern.exec(stem)?.groups).find(Boolean);

  const roleFolder = inner.findLast((words) => roleOf(words)?.firm) ?? inner.findLast(roleOf);
  const byFolder = roleFolder && roleOf(roleFolder);
  const byName = byFolder?.firm || !inName ? undefined : roleOf([inName.word]);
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

/** `trainLRbicx4` → train, lr, bic, x4. */
function wordsOf(folder: string): string[] {
  return fold(folder)
    .replace(/(high|hi)[ _-]?(resolution|res|quality)(?![a-z])|ground[ _-]?truth/g, "hr")
    .replace(/(low|lo)[ _-]?(resolution|res|quality)(?![a-z])/g, "lr")
    .split(/[ _.()-]+/)
    .flatMap(
      (word) =>
        /^(train|valid|val|test)?(hr|gt|hq|lr|lq)(bicubic|bic)?(x\d|mod\d+)?$/.exec(word)?.slice(1) ?? word,
    )
    .filter(Boolean);
}

/** A folder that names both roles, such as `hr_lr_pairs`, has neither. */
function roleOf(words: string[]) {
  const [first, second] = ROLE_WORDS.filter(({ pattern }) => words.some((word) => pattern.test(word)));
  return second && second.firm === first.firm ? undefined : first;
}

function splitOf(words: string[]): Split | undefined {
  const train = words.some((word) => TRAIN_WORD.test(word));
  const validation = words.some((word) => VALIDATION_WORD.test(word));
  if (train) return validation ? undefined : "train";
  return validation || words.some((word) => BENCHMARK_WORD.test(word)) ? "validation" : undefined;
}

function scopeOf(folders: string[][]): string {
  const differs = (word: string) => roleOf([word]) || SCALE_WORD.test(word) || VARIANT_WORD.test(word);
  return folders
    .map((words) => words.filter((word) => !differs(word)).join("/"))
    .filter((folder, index, all) => folder !== "" && folder !== all[index - 1])
    .join("/");
}
