// Numbers and tables for a terminal.

/** One line, without the control characters by which a file's name could drive the terminal. */
export const printable = (text: string): string => text.replaceAll(/\p{Cc}+/gu, " ");

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** "0:42", "2:10:05", "12 days". */
export function clock(seconds: number): string {
  const days = seconds / 86_400;
  if (days >= 1) return `${days.toFixed(days < 10 ? 1 : 0)} days`;
  return new Date(1000 * Math.round(seconds))
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");
}

export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index]))
      .join("  ")
      .trimEnd(),
  );
}

/** As one word of a POSIX shell. */
export const quoted = (path: string): string =>
  /^[\w.,:/\\+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

export const jsonFile = (value: unknown): Uint8Array => utf8(`${JSON.stringify(value, null, 2)}\n`);
