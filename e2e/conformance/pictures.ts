import { readdirSync, readFileSync } from "node:fs";
import { decodePicture } from "../../src/image/codec";
import { provideNodeCodec } from "../../src/image/codec-node";
import { cropToMultiple } from "../../src/image/geometry";
import { dataPath } from "./data";

provideNodeCodec();

export const readPicture = (...path) => decodePicture(readFileSync(dataPath(...path)));

/** The pairs of Set5 or Set14, with the LR files that came with them. */
export async function* benchmarkPairs(set, scale) {
  for (const file of readdirSync(dataPath("benchmark", set, "HR"))) {
    const name = file.replace(".png", "");
    const target = cropToMultiple(await readPicture("benchmark", set, "HR", file), scale);
    const input = await readPicture("benchmark", set, "LR_bicubic", `X${scale}`, `${name}x${scale}.png`);
    yield { name, input, target };
  }
}
