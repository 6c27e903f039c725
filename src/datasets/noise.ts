import { type Picture, whiteOf } from "../image/picture";
import { samplesLike } from "../image/samples";
import { Draws } from "../recipe/random";

const TABLE_BITS = 16;
let table: Float32Array | undefined;

/** Normal draws to pick from, which is ten times faster than making each. Their mean is exactly 0. */
function normalTable(): Float32Array {
  if (table) return table;
  const draws = new Draws(0, "noise table");
  const half = Array.from({ length: 2 ** (TABLE_BITS - 1) }, () => draws.normal());
  const deviation = Math.sqrt(half.reduce((sum, value) => sum + value * value, 0) / half.length);
  table = Float32Array.from(half.flatMap((value) => [value / deviation, -value / deviation]));
  return table;
}

/** Adds Gaussian noise of `sigma` levels in 255, then rounds and clips. `grey` gives all colours the same noise. */
export function addNoise(picture: Picture, sigma: number, draws: Draws, grey = picture.grey): Picture {
  const normals = normalTable();
  const source = picture.rgb;
  const white = whiteOf(source);
  const deviation = (sigma * white) / 255;
  const rgb = samplesLike(source, source.length);
  let state = draws.integer(2 ** 32) | 1;
  let noise = 0;
  for (let at = 0; at < source.length; at++) {
    if (!grey || at % 3 === 0) {
      // Marsaglia's xorshift32.
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      noise = deviation * normals[state >>> (32 - TABLE_BITS)];
    }
    rgb[at] = Math.min(white, Math.max(0, source[at] + noise + 0.5));
  }
  return { ...picture, rgb };
}
