// Results on disk. None replaces a file unasked, and none ever replaces an input.
import { existsSync, realpathSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { writeFilesSafely } from "../storage/disk-node";

export interface OutputFlags {
  out: string;
  overwrite?: boolean;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** In lower case and without its dot. Empty for a folder, whatever its name. */
export const extensionOf = (path: string): string =>
  isFolder(path) || /[/\\]$/.test(path) ? "" : extname(path).slice(1).toLowerCase();

/** For a folder that is about to become a run's or a study's. */
export function refuseToReplace(folder: string, names: string[]): void {
  if (existsSync(folder) && !isFolder(folder))
    throw new Error(`${folder} is a file. Name a folder as --out.`);
  const taken = names.find((name) => existsSync(join(folder, name)));
  if (taken) throw new Error(`${folder} already holds a ${taken}. Choose another --out.`);
}

export class Outputs {
  private readonly inputs: Set<string>;

  constructor(
    private readonly flags: Pick<OutputFlags, "overwrite">,
    inputs: string[],
  ) {
    this.inputs = new Set(inputs.filter(existsSync).map((path) => realpathSync.native(path)));
  }

  /** Throws if `write` would. Call it before the work. */
  check(...paths: string[]): void {
    for (const path of paths.filter(existsSync)) {
      if (this.inputs.has(realpathSync.native(path)))
        throw new Error(`${path} is an input. Choose another --out.`);
      if (!this.flags.overwrite)
        throw new Error(`${path} exists already. Choose another --out, or add --overwrite.`);
    }
  }

  async write(files: [path: string, bytes: Uint8Array][]): Promise<string[]> {
    const paths = files.map(([path]) => path);
    this.check(...paths);
    await writeFilesSafely(files);
    return paths;
  }
}
