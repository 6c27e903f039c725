import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { encode } from "fast-png";

/** A PNG of waves. One seed gives one scene at any size, so two sizes make a pair. */
export function scene(seed: number, side: number): Uint8Array {
  const data = Uint8Array.from({ length: side * side * 3 }, (_, index) => {
    const pixel = Math.floor(index / 3);
    const [x, y] = [pixel % side, Math.floor(pixel / side)].map((place) => (place + 0.5) / side);
    const wave = (turn: number, waves: number) =>
      Math.sin(waves * (x * Math.cos(turn) + y * Math.sin(turn)) + seed);
    return 128 + 70 * wave(seed * 1.1, 9 + (index % 3)) + 50 * wave(seed * 2.3 + 1, 21);
  });
  return encode({ width: side, height: side, channels: 3, data });
}

/** A scene for each number, at the path that `pathOf` gives it. */
export const scenes = (numbers: number[], side: number, pathOf: (number: number) => string) =>
  Object.fromEntries(numbers.map((number) => [pathOf(number), scene(number, side)]));

export async function zipOf(files: Record<string, Uint8Array | string>): Promise<Uint8Array> {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { level: 0, useWebWorkers: false });
  for (const [path, content] of Object.entries(files)) {
    await zip.add(path, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
  }
  return zip.close();
}
