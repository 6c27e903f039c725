// What a command has to say when it ends, and how the process ends with it.
import { constants } from "node:os";
import { clearProgress } from "./progress";
import { printable } from "./text";

export interface Report {
  /** Standard output with `--json`. */
  json?: object;
  /** Standard output without it. */
  lines?: string[];
  /** Why the work was not all done. It makes the exit status non-zero. */
  error?: Error;
}

/** The reason of the abort signal after Ctrl-C and the like. */
export class Interruption extends Error {
  constructor(
    readonly signal: NodeJS.Signals,
    message = "Interrupted.",
  ) {
    super(message);
  }
}

export const failure = (error: unknown): Report => ({
  error: error instanceof Error ? error : new Error(String(error)),
});

/** JSON has no infinity. */
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity ? "inf" : value === -Infinity ? "-inf" : value;

const write = (stream: NodeJS.WriteStream, lines: string[]) =>
  new Promise((written) => stream.write(lines.map((line) => `${line}\n`).join(""), written));

let finished = false;

/** Exits outright once the output has left, because Dawn and worker threads would keep Node alive. */
export async function finish({ json, lines = [], error }: Report, asJson: boolean): Promise<void> {
  if (finished) return;
  finished = true;
  clearProgress();
  const cause = error && printable(error.message.replace(/^error: /, ""));
  const output = asJson ? [JSON.stringify({ ...json, error: cause }, spellInfinity)] : lines.map(printable);
  await write(process.stdout, output);
  if (cause !== undefined) await write(process.stderr, [`error: ${cause}`]);
  process.exit(error instanceof Interruption ? 128 + constants.signals[error.signal] : error ? 1 : 0);
}
