// Makes the training set of the bundled ×4 models: npx tsx scripts/make-photo-set.ts PHOTO_FOLDER OUT_FOLDER
//
// At ×4 the sample has too few pixels to learn from, so this takes each of its original photos at several sizes.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";
import { decodePicture, encodePicture } from "../src/image/codec";
import { provideNodeCodec } from "../src/image/codec-node";
import { resizeBicubic } from "../src/image/resize";

const LONGER_SIDES = [900, 600, 450, 320, 220];

const [folder, out] = process.argv.slice(2);
if (!out) throw new Error("Name the folder of the original photos, and one to write to.");
provideNodeCodec();
await mkdir(out, { recursive: true });
for (const file of (await readdir(folder)).filter((name) => /\.(png|jpg)$/.test(name))) {
  const photo = await decodePicture(await readFile(join(folder, file)));
  // Shrinking by half hides a JPEG's artefacts.
  const leastShrink = file.endsWith(".jpg") ? 2 : 1;
  for (const side of LONGER_SIDES) {
    const shrink = Math.max(photo.width, photo.height) / side;
    if (shrink < leastShrink) continue;
    const size = { width: Math.round(photo.width / shrink), height: Math.round(photo.height / shrink) };
    await writeFile(
      join(out, `${parse(file).name}-${side}.png`),
      await encodePicture(resizeBicubic(photo, size), "png"),
    );
  }
}
