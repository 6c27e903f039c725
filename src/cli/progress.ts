// Standard error: a bar that redraws itself in a terminal, and a line now and then in a log.
import type { Problem } from "../datasets/dataset";
import { printable } from "./text";

const { stderr } = process;
const BAR_WIDTH = 12;
const REDRAW_MILLISECONDS = stderr.isTTY ? 100 : 10_000;

let drawnAt = performance.now();

/** `share` is the part that is done, in 0..1. */
export function showProgress(activity: string, share: number, detail = ""): void {
  if (performance.now() - drawnAt < REDRAW_MILLISECONDS) return;
  drawnAt = performance.now();
  const percent = `${Math.floor(100 * share)}%`;
  if (stderr.isTTY) {
    const bar = "█".repeat(Math.round(BAR_WIDTH * share)).padEnd(BAR_WIDTH, "░");
    clearProgress();
    stderr.write(printable(`${activity} ${bar} ${percent}  ${detail}`).slice(0, (stderr.columns || 80) - 1));
  } else {
    say(`${activity}  ${percent}  ${detail}`.trimEnd());
  }
}

export const showCount = (activity: string, done: number, total: number): void =>
  showProgress(activity, done / Math.max(1, total), `${done}/${total}`);

export function clearProgress(): void {
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.clearLine(0);
}

/** A line that stays. */
export function say(line: string): void {
  clearProgress();
  stderr.write(`${printable(line)}\n`);
}

export function sayProblems(label: string, problems: Problem[]): void {
  for (const { file, reason } of problems) say(`${label} ${file}: ${reason}`);
}
