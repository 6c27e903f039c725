import type { OutputFormat } from "../image/codec";

const extensions: Record<OutputFormat, string> = { png: "png", jpeg: "jpg", webp: "webp" };

/** "trip/beach.jpg" → "trip/beach-x2.png". */
export const resultPath = (input: string, scale: number, format: OutputFormat): string =>
  `${input.replace(/(?<=[^/])\.[^./]*$/, "")}-x${scale}.${extensions[format]}`;

/** Numbers each path that would replace an earlier one, even on a disk that ignores case. */
export function distinctPaths(paths: readonly string[]): string[] {
  const taken = new Set<string>();
  return paths.map((wanted) => {
    let path = wanted;
    for (let copy = 2; taken.has(path.toLowerCase()); copy++) {
      path = wanted.replace(/(\.[^./]*)?$/, `-${copy}$1`);
    }
    taken.add(path.toLowerCase());
    return path;
  });
}
