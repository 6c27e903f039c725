// Set well above the largest public sets: Vimeo-90K has 640,000 files, and LSDIR takes 155 GB.

export const MAX_FILES = 1_000_000;
export const MAX_FILE_BYTES = 1e9;
export const MAX_UNPACKED_BYTES = 500e9;

/**
 * How many files of up to `bytes` each to have in flight. Eight keep the decoding threads busy, but small ones
 * are done before the next can be sent, and very large ones would fill memory.
 */
export const filesAtOnce = (bytes: number): number =>
  bytes < 250e3 ? 48 : Math.min(8, Math.ceil(200e6 / bytes));

export const gigabytes = (bytes: number): string => `${Number((bytes / 1e9).toFixed(1))} GB`;

export const TOO_MANY_FILES = `There are more than ${MAX_FILES.toLocaleString("en")} files. Use a part of them.`;
