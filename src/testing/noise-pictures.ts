// Pictures from a formula that the scripts in e2e/references share, so that fixtures need hold only results.

import type { Picture } from "../image/picture";

/** In 0..1. */
export const noise = (index: number, salt: number): number =>
  (Math.imul(Math.imul(index, index + salt), 2654435761) >>> 0) / 2 ** 32;

function shaded(width: number, height: number, bits: 8 | 16, shade: (index: number) => number): Picture {
  const levels = Array.from({ length: width * height * 3 }, (_, index) => shade(index) * (2 ** bits - 1));
  return { width, height, grey: false, rgb: bits === 8 ? new Uint8Array(levels) : new Uint16Array(levels) };
}

export const noisePicture = (width: number, height: number, salt = 1): Picture =>
  shaded(width, height, 8, (index) => noise(index, salt));

/** A distorted picture and its reference. */
export const noisePictures = (width: number, height: number, bits: 8 | 16 = 8): [Picture, Picture] => [
  shaded(width, height, bits, (index) => 0.8 * noise(index, 1) + 0.2 * noise(index, 3)),
  shaded(width, height, bits, (index) => noise(index, 1)),
];

/** The red channel, as a grey picture. */
export const asGrey = (picture: Picture): Picture => ({
  ...picture,
  grey: true,
  rgb: picture.rgb.map((_, index) => picture.rgb[index - (index % 3)]),
});
