// Set well above the largest public sets: Vimeo-90K has 640,000 files, and LSDIR takes 155 GB.

export const MAX_FILES = 1_000_000;
export const MAX_FILE_BYTES = 1e9;
export const MAX_UNPACKED_BYTES = 500e9;

/** Enough files in flight to keep that many workers busy. */
export const FILES_AT_ONCE = 8;
/** Very large files are read fewer at a time, to stay within this. */
export const BYTES_AT_ONCE = 200e6;

export const gigabytes = (bytes: number): string => `${Number((bytes / 1e9).toFixed(1))} GB`;

export const TOO_MANY_FILES = `There are more than ${MAX_FILES.toLocaleString("en")} files. Use a part of them.`;
