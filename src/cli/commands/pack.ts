import { RUN_FILE_EXTENSION } from "../../storage/run-file";
import { extensionOf, type OutputFlags, Outputs } from "../output-files";
import type { Report } from "../report";
import { RunDirectory } from "../run-directory";

export async function pack(path: string, flags: OutputFlags): Promise<Report> {
  if (extensionOf(flags.out) !== RUN_FILE_EXTENSION) {
    throw new Error(`The studio knows a run file by its name. Make --out end in .${RUN_FILE_EXTENSION}.`);
  }
  const directory = new RunDirectory(path);
  const { step } = await directory.checkpoint();
  const bytes = new Uint8Array(await (await directory.pack()).arrayBuffer());
  const files = await new Outputs(flags, []).write([[flags.out, bytes]]);
  return { json: { files, step }, lines: [`Wrote ${flags.out}, at step ${step}.`] };
}
