// EU-DC's stage 2: an uncertainty map of every training picture, which then guides stage 3.
import type { Item } from "../datasets/dataset";
import { loadPair } from "../datasets/pairs";
import { decodePicture, encodePicture } from "../image/codec";
import type { Plane } from "../image/picture";
import { fromRaster } from "../image/samples";
import type { Recipe } from "../recipe/schema";
import { hardMap, softMap, toEum } from "../uncertainty/eum";
import type { UncertaintyMapper } from "../uncertainty/monte-carlo";
import type { PictureSet } from "./run-items";
import type { MapStore } from "./run-types";

/** Maps one picture and stores what stage 3 weighs its hard branch by: from 0 for easy to 255 for hard. */
export async function storeGuide(
  mapper: UncertaintyMapper,
  { data, items }: PictureSet,
  index: number,
  recipe: Recipe,
  { maps, signal }: { maps: MapStore; signal?: AbortSignal },
): Promise<void> {
  const { input, target } = await loadPair(data, items[index], recipe);
  const { passes, softMaps } = recipe.eudc;
  const { deviation } = await mapper.map(input, target, {
    passes,
    seed: recipe.seed,
    plainDropout: true,
    signal,
  });
  const { eum, threshold } = toEum(deviation);
  const levels = softMaps
    ? softMap(eum, threshold).values
    : hardMap(eum, threshold).values.map((hard) => 255 * hard);
  const picture = fromRaster({ width: eum.width, height: eum.height, samples: levels, channels: 1 });
  await maps.write(index, await encodePicture(picture, "png"));
}

export function guideReader(
  { items }: PictureSet,
  maps: MapStore,
): (item: Item) => Promise<Plane<Uint8Array>> {
  const indices = new Map(items.map(({ hr }, index) => [hr, index]));
  return async ({ hr }) => {
    const bytes = await maps.read(indices.get(hr) ?? -1);
    if (!bytes)
      throw new Error(`The run's uncertainty map of ${hr} is missing. Resume it where its maps are.`);
    const { width, height, rgb } = await decodePicture(bytes);
    return { width, height, values: new Uint8Array(width * height).map((_, pixel) => rgb[3 * pixel]) };
  };
}
