// Which pictures `upscale` reads, and where each result goes.
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Problem, SourceFile } from "../datasets/dataset";
import { listFiles } from "../datasets/files-node";
import { sift } from "../datasets/sift";
import type { OutputFormat } from "../image/codec";
import { distinctPaths, resultPath } from "../inference/result-paths";
import { extensionOf } from "./output-files";

export interface UpscalePlan {
  format: OutputFormat;
  /** `place` is where the picture lies on the disk, unless it is in a zip. */
  jobs: { picture: SourceFile; place: string; result: string }[];
  /** Files that the user named, and that are no pictures. */
  refused: Problem[];
  /** Such files that only lay in a folder. */
  skipped: Problem[];
}

const formatsByExtension = new Map<string, OutputFormat>([
  ["png", "png"],
  ["jpg", "jpeg"],
  ["jpeg", "jpeg"],
  ["webp", "webp"],
]);

export async function planUpscale(paths: string[], out: string, asked?: OutputFormat): Promise<UpscalePlan> {
  const extension = extensionOf(out);
  const ofFile = formatsByExtension.get(extension);
  if (/^(bmp|tiff?|gif|avif|zip)$/.test(extension) || (ofFile && asked && ofFile !== asked)) {
    throw new Error(
      `${out} does not suit the format ${asked ?? "png"}. End --out in .png, .jpg or .webp, or name a folder.`,
    );
  }
  const plan: UpscalePlan = { format: ofFile ?? asked ?? "png", jobs: [], refused: [], skipped: [] };
  const distinct = distinctPaths();
  const nameFor = (parts: string[]) => distinct(resultPath(parts.join("/"), plan.format));
  for (const path of new Set(paths.map((path) => resolve(path)))) {
    const { pictures, problems } = sift(await listFiles([path]));
    for (const problem of problems) (problem.file.includes("/") ? plan.skipped : plan.refused).push(problem);
    for (const picture of pictures) {
      const place = join(dirname(path), picture.path);
      // Earlier results, in a folder inside the one that is upscaled.
      if (isInside(path, out) && isInside(out, place)) continue;
      const parts = safeParts(picture.path);
      const name = nameFor(paths.length === 1 && parts.length > 1 ? parts.slice(1) : parts);
      plan.jobs.push({ picture, place, result: ofFile ? out : join(out, name) });
    }
  }
  if (ofFile && plan.jobs.length > 1) {
    throw new Error(`There are ${plan.jobs.length} pictures, and ${out} is one file. Make --out a folder.`);
  }
  return plan;
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== "" && !isAbsolute(way) && way.split(sep)[0] !== "..";
}

const UNWRITABLE = process.platform === "win32" ? /[\p{Cc}\\:*?"<>|]/gu : /\p{Cc}/gu;

/** A zip's entries may have any name, such as `../x`. These parts cannot leave the output folder. */
const safeParts = (path: string): string[] =>
  path
    .split("/")
    .filter((part) => !/^\.{0,2}$/.test(part))
    .map((part) => part.replaceAll(UNWRITABLE, "_"));
