import type { OutputFormat } from "../image/codec";

const extensions: Record<OutputFormat, string> = { png: "png", jpeg: "jpg", webp: "webp" };

/** Gives "trip/beach.png" for "trip/beach.jpg", with `suffix` after the name. */
export const resultPath = (input: string, format: OutputFormat, suffix = ""): string =>
  `${input.replace(/(?<=[^/])\.[^./]*$/, "")}${suffix}.${extensions[format]}`;

/** Gives a function that numbers each path that would replace an earlier one, even on a disk that ignores case. */
export function distinctPaths(): (wanted: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    for (let copy = 1; ; copy++) {
      const path = copy === 1 ? wanted : wanted.replace(/(\.[^./]*)?$/, `-${copy}$1`);
      const onDisk = path.toLowerCase().normalize("NFC");
      if (taken.has(onDisk)) continue;
      taken.add(onDisk);
      return path;
    }
  };
}
