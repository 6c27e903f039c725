/** Long enough for the browser to have begun reading, even behind a "Save as" dialog. */
const KEEP_MILLISECONDS = 600_000;

/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: Blob | Uint8Array | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLISECONDS);
}
