import { type IMagickImage, type MagickError, MagickReadSettings } from "@imagemagick/magick-wasm";
import { convertDeepColours, convertImage, foreignProfile } from "./colour-profile";
import { readDeepPng } from "./deep-png";
import { checkSize, PictureError, type PictureFormat, unsupportedCompression } from "./formats";
import { orient } from "./geometry";
import { exportRaster, isGrey, withImage } from "./magick";
import type { Picture } from "./picture";
import { withoutIdleText } from "./png-chunks";
import { fromRaster } from "./samples";

export async function decode(file: Uint8Array, format: PictureFormat): Promise<Picture> {
  try {
    const bytes = format === "PNG" ? withoutIdleText(file) : file;
    // ImageMagick reads every file first: it is the one that stops at our limits and at damage.
    const { picture, depth, hasAlpha, profile, orientation } = readAtEightBits(bytes, format);
    const deep = await readDeep(bytes, format, depth, hasAlpha);
    if (!deep) return orient(picture, orientation);
    const deepPicture = fromRaster(deep);
    if (profile) convertDeepColours(deepPicture.rgb, profile);
    return orient(deepPicture, orientation);
  } catch (cause) {
    if (cause instanceof PictureError) throw cause;
    const lacking = /(\w+) compression support is not configured/.exec((cause as Error).message);
    if (lacking) throw unsupportedCompression(lacking[1]);
    throw new PictureError("The file is cut short or damaged. Copy or download it again.", { cause });
  }
}

async function readDeep(bytes: Uint8Array, format: PictureFormat, depth: number, hasAlpha: boolean) {
  if (format === "PNG") return readDeepPng(bytes);
  return format === "TIFF" && depth > 8
    ? (await import("./deep-tiff")).readDeepTiff(bytes, hasAlpha)
    : undefined;
}

function readAtEightBits(bytes: Uint8Array, format: PictureFormat) {
  const settings = new MagickReadSettings({ format, frameIndex: 0, frameCount: 1 });
  withImage((header) => {
    header.ping(bytes, settings);
    checkSize(header);
  });
  return withImage((image) => {
    readStrictly(image, bytes, settings);
    const { depth, hasAlpha, orientation } = image;
    const grey = isGrey(image) || hasGreyPalette(image);
    const profile = foreignProfile(image);
    convertImage(image, profile);
    return { picture: fromRaster(exportRaster(image, grey)), depth, hasAlpha, profile, orientation };
  });
}

/** libjpeg fills in what is missing and libpng drops what is extra, each with only a warning. */
const DAMAGE = /premature end|bad huffman|bad arithmetic|instead of RST|too much image data/i;

function readStrictly(image: IMagickImage, bytes: Uint8Array, settings: MagickReadSettings): void {
  const warnings: MagickError[] = [];
  image.onWarning = ({ error }) => void warnings.push(error, ...error.relatedErrors);
  image.read(bytes, settings);
  const damage = warnings.find(({ message }) => DAMAGE.test(message));
  if (damage) throw damage;
}

/** This is how BMP, for one, stores a grey picture. */
function hasGreyPalette(image: IMagickImage): boolean {
  const palette = Array.from({ length: image.colormapSize }, (_, index) => image.getColormapColor(index));
  return (
    palette.length > 0 && palette.every((colour) => colour && colour.r === colour.g && colour.g === colour.b)
  );
}
