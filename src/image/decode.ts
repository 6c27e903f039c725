import { ColorSpace, MagickReadSettings } from "@imagemagick/magick-wasm";
import { checkSize, damagedFile, PictureError, type PictureFormat } from "./formats";
import { orient } from "./geometry";
import { exportRaster, isGrey, withImage } from "./magick";
import type { Picture } from "./picture";
import { fromRaster } from "./samples";

export function decode(bytes: Uint8Array, format: PictureFormat): Picture {
  const settings = new MagickReadSettings({ format, frameIndex: 0, frameCount: 1 });
  try {
    withImage((header) => {
      header.ping(bytes, settings);
      checkSize(header);
    });
    return withImage((image) => {
      image.read(bytes, settings);
      if (image.colorSpace === ColorSpace.CMYK) image.colorSpace = ColorSpace.sRGB;
      return orient(fromRaster(exportRaster(image, isGrey(image))), image.orientation);
    });
  } catch (error) {
    throw error instanceof PictureError ? error : damagedFile(error);
  }
}
