// Makes public/sample/sample.zip and its credits: npx tsx scripts/make-sample.ts PHOTO_FOLDER
//
// The photos are in Debian's lomiri-wallpapers-16.04, python3-skimage and libjxl-testdata packages.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import { decodePicture, encodePicture } from "../src/image/codec";
import { provideNodeCodec } from "../src/image/codec-node";
import { crop, cropToMultiple } from "../src/image/geometry";
import type { Picture } from "../src/image/picture";
import { resizeBicubic } from "../src/image/resize";

/** Small, so that the curve can have many points. */
const VALIDATION_SIDE = 240;

const byAttribution = (author: string) => `${author}, CC BY 4.0`;
const BERASATEGI = byAttribution("Aitzol Berasategi");
const FREESPACE = byAttribution('Trevor "Freespace"');
const WESATURATE = "Wesaturate's contributors, CC0";

/** `shrink` is at least 2 for a JPEG, which hides its artefacts. A photo with a `corner` is cropped for validation. */
const photos = [
  { name: "fig", file: "Picture_0B_by_freespace.jpg", by: FREESPACE, shrink: 4 },
  { name: "brushes", file: "Picture_1A_by_freespace.jpg", by: FREESPACE, shrink: 2.5 },
  { name: "drum", file: "Wine_by_Jakkub_Mede.jpg", by: byAttribution("Jakub Mede"), shrink: 6 },
  { name: "hills", file: "aitzgorri_by_Aitzol_Berasategi.jpg", by: BERASATEGI, shrink: 6 },
  { name: "dogs", file: "friends_by_Aitzol_Berasategi.jpg", by: BERASATEGI, shrink: 4 },
  { name: "stream", file: "life_by_Aitzol_Berasategi.jpg", by: BERASATEGI, shrink: 5 },
  { name: "peaks", file: "picosdeeuropa_by_Aitzol_Berasategi.jpg", by: BERASATEGI, shrink: 5 },
  {
    name: "dandelions",
    file: "seeding_by_Clements_Engelhardt.jpg",
    by: "Clemens Engelhardt, CC0",
    shrink: 8,
  },
  { name: "cat", file: "chelsea.png", by: "Stefan van der Walt, CC0", shrink: 1 },
  { name: "cliff", file: "cvo9xd_keong_macan_srgb8.png", by: WESATURATE, shrink: 1 },
  { name: "tulips", file: "tmshre_riaphotographs_srgb8.png", by: WESATURATE, shrink: 1.5 },
  { name: "astronaut", file: "astronaut.png", by: "NASA, public domain", shrink: 1.5, corner: [30, 20] },
  { name: "blossom", file: "u76c0g_bliznaca_srgb8.png", by: WESATURATE, shrink: 1, corner: [220, 110] },
  { name: "coffee", file: "coffee.png", by: "Rachel Michetti, CC0", shrink: 1.5, corner: [80, 6] },
];

function prepare(photo: Picture, shrink: number, corner?: number[]): Picture {
  const size = { width: Math.round(photo.width / shrink), height: Math.round(photo.height / shrink) };
  const small = resizeBicubic(photo, size);
  if (!corner) return cropToMultiple(small, 12); // It divides by every scale.
  return crop(small, { left: corner[0], top: corner[1], width: VALIDATION_SIDE, height: VALIDATION_SIDE });
}

const credits = `# The sample's photos

Each was resized, cropped or both. The licences are at https://creativecommons.org/licenses/by/4.0/ and
https://creativecommons.org/publicdomain/zero/1.0/.

| Picture | Original | Author and licence |
|---|---|---|
${photos.map(({ name, file, by }) => `| ${name} | ${file} | ${by} |`).join("\n")}
`;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of the original photos.");
provideNodeCodec();
// A fixed date, so that the same photos give the same zip.
const zip = new ZipWriter(new Uint8ArrayWriter(), {
  level: 0,
  lastModDate: new Date(2020, 0),
  extendedTimestamp: false,
});
for (const { name, file, shrink, corner } of photos) {
  const picture = prepare(await decodePicture(await readFile(join(folder, file))), shrink, corner);
  const png = await encodePicture(picture, "png");
  await zip.add(`sample/${corner ? "validation" : "train"}/${name}.png`, new Uint8ArrayReader(png));
}
await zip.add("sample/CREDITS.md", new Uint8ArrayReader(new TextEncoder().encode(credits)));
await writeFile(new URL("../public/sample/sample.zip", import.meta.url), await zip.close());
await writeFile(new URL("../public/sample/CREDITS.md", import.meta.url), credits);
