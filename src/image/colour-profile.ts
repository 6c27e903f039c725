// Takes pictures with an ICC profile to sRGB.

import { ColorProfile, ColorSpace, type IColorProfile, type IMagickImage } from "@imagemagick/magick-wasm";
import { exportRaster, importRaster, isGrey, withImage } from "./magick";
import type { Samples } from "./picture";
import { srgbProfile } from "./srgb-profile";

const srgb = new ColorProfile(srgbProfile);

/** Enough to tell any other profile from sRGB. */
const PROBE_NODES = 6;
/** Every fifth 8-bit level. */
const TABLE_NODES = 52;

/**
 * The picture's profile, unless it is to be ignored: one that is unreadable, as viewers do, and one that is
 * sRGB to within a level, since converting would then only add rounding errors.
 */
export function foreignProfile(image: IMagickImage): IColorProfile | undefined {
  const borrowed = image.getColorProfile();
  if (!borrowed) return undefined;
  const profile = new ColorProfile(borrowed.data.slice());
  try {
    if (image.colorSpace === ColorSpace.CMYK)
      return profile.colorSpace === ColorSpace.CMYK ? profile : undefined;
    if (profile.colorSpace !== (isGrey(image) ? ColorSpace.Gray : ColorSpace.sRGB)) return undefined;
    const colours = lattice(PROBE_NODES);
    const changed = convertColours(colours, profile).some((level, i) => Math.abs(level - colours[i]) > 1);
    return changed ? profile : undefined;
  } catch {
    return undefined;
  }
}

export function convertImage(image: IMagickImage, profile: IColorProfile | undefined): void {
  if (profile) image.transformColorSpace(profile, srgb);
  else if (([ColorSpace.CMYK, ColorSpace.Lab] as ColorSpace[]).includes(image.colorSpace))
    image.colorSpace = ColorSpace.sRGB;
}

/** In place. ImageMagick converts only 8-bit colours, so 16-bit ones are interpolated between those. */
export function convertDeepColours(rgb: Samples, profile: IColorProfile): void {
  const table = convertColours(lattice(TABLE_NODES), profile);
  const [redStep, greenStep, blueStep] = [3 * TABLE_NODES ** 2, 3 * TABLE_NODES, 3];
  // Just short of the last node, so that every colour has a node on each side.
  const gain = (TABLE_NODES - 1) / 65535.0001;
  const mix = (from: number, to: number, share: number) => from + (to - from) * (share - (share | 0));
  const alongBlue = (at: number, blue: number) => mix(table[at], table[at + blueStep], blue);
  const alongGreen = (at: number, green: number, blue: number) =>
    mix(alongBlue(at, blue), alongBlue(at + greenStep, blue), green);
  for (let i = 0; i < rgb.length; i += 3) {
    const red = rgb[i] * gain;
    const green = rgb[i + 1] * gain;
    const blue = rgb[i + 2] * gain;
    const corner = (red | 0) * redStep + (green | 0) * greenStep + (blue | 0) * blueStep;
    for (let channel = 0, at = corner; channel < 3; channel++, at++) {
      rgb[i + channel] =
        257 * mix(alongGreen(at, green, blue), alongGreen(at + redStep, green, blue), red) + 0.5;
    }
  }
}

/** [nodes, nodes, nodes, 3]: evenly spaced colours, indexed by red, green and blue. */
function lattice(nodes: number): Uint8Array {
  return new Uint8Array(3 * nodes ** 3).map((_, i) => {
    const node = Math.floor(i / (3 * nodes ** (2 - (i % 3)))) % nodes;
    return (255 * node) / (nodes - 1);
  });
}

/** A grey profile converts each of a colour's three values by itself. */
function convertColours(colours: Uint8Array, profile: IColorProfile): Samples {
  const grey = profile.colorSpace === ColorSpace.Gray;
  const channels = grey ? 1 : 3;
  return withImage((image) => {
    importRaster(image, { samples: colours, channels, width: colours.length / channels, height: 1 });
    convertImage(image, profile);
    return exportRaster(image, grey).samples;
  });
}
