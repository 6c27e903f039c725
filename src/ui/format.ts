const LOCALE = "en-GB";

export const formatCount = (count: number): string => count.toLocaleString(LOCALE);

/** "1 picture", "20,000 pictures". */
export const countOf = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "44.5K", "1.52M". */
export const formatCompact = (value: number): string =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const formatPercent = (share: number): string => `${Math.round(100 * share)}%`;

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** "42 s", "3 min 5 s", "2 h 10 min", "12 days". */
export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  const minutes = Math.round(whole / 60);
  if (whole < 60) return `${whole} s`;
  if (whole < 600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return countOf(Math.round(minutes / (24 * 60)), "day");
}

export const formatDate = (time: number): string =>
  new Date(time).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

export const formatDecibels = (psnr: number): string => `${Number.isFinite(psnr) ? psnr.toFixed(2) : "∞"} dB`;

/** "+1.23", "−0.40". */
export const formatSigned = (value: number, digits = 2): string =>
  `${value < 0 ? "−" : "+"}${Number.isFinite(value) ? Math.abs(value).toFixed(digits) : "∞"}`;
