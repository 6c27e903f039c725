/** The words that tell one download of a set from another, as in DIV2K_valid_LR_bicubic_X2. */
const PART = /(^|[\s_-]+)(train(ing)?|val(id|idation)?|test|[hl][rq]|gt|bicubic|x\d)(?=$|[\s_-])/gi;

export interface DropName {
  name: string;
  /** The set that the files are a part of. Empty if their names say only which part they are, as `lr.zip` does. */
  partOf?: string;
}

/** What to call the dataset that these paths make. */
export function nameDrop(paths: string[]): DropName {
  const containers = paths.filter((path) => /\/|\.zip$/i.test(path));
  const tops = [
    ...new Set(containers.map((path) => path.split("/")[0].replace(/( \(\d+\))?\.zip$/i, ""))),
  ].sort();
  if (tops.length === 0) return { name: "Pictures" };
  const sets = [...new Set(tops.map((top) => top.replace(PART, "").replace(/^[\s_-]+/, "")))];
  if (sets.length === 1 && !tops.includes(sets[0]))
    return { name: sets[0] || tops.join(" + "), partOf: sets[0] };
  return { name: tops.length > 2 ? `${tops[0]} and ${tops.length - 1} more` : tops.join(" + ") };
}
