/** A weights file that cannot be used. The message gives the cause and the remedy. */
export class WeightsError extends Error {
  override name = "WeightsError";
}

export const damaged = (cause: string): WeightsError =>
  new WeightsError(`The file is cut short or damaged (${cause}). Download or save it again.`);

/** Starts the message of any failure with the file's name. */
export async function namingFile<Result>(fileName: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    throw new WeightsError(`${fileName}: ${(cause as Error).message}`, { cause });
  }
}
