import { AlphaAction, ColorType, type IMagickImage, MagickColors } from "@imagemagick/magick-wasm";
import { decode } from "./decode";
import { checkWritable } from "./formats";
import { importRaster, withImage } from "./magick";
import type { Picture } from "./picture";
import { toEightBits, toRaster } from "./samples";

export function encode(picture: Picture, format: "jpeg" | "webp", quality: number): Uint8Array {
  checkWritable(picture, format);
  return format === "jpeg" ? writeJpeg(picture, quality, "1x1") : writeWebp(picture, quality);
}

export const jpegRoundTrip = ({ alpha: _, ...opaque }: Picture, quality: number): Promise<Picture> =>
  decode(writeJpeg(opaque, quality, opaque.grey ? "1x1" : "2x2"), "JPEG");

/** `sampling` is how many pixels share their colour. */
const writeJpeg = (picture: Picture, quality: number, sampling: "1x1" | "2x2") =>
  write(picture, "JPEG", (image) => {
    image.backgroundColor = MagickColors.White;
    if (picture.alpha) image.alpha(AlphaAction.Remove);
    image.quality = quality;
    image.settings.colorType = picture.grey ? ColorType.Grayscale : ColorType.TrueColor;
    image.settings.setDefine("jpeg:sampling-factor", sampling);
    image.settings.setDefine("jpeg:dct-method", "islow");
  });

const writeWebp = (picture: Picture, quality: number) =>
  write(picture, "WEBP", (image) => {
    image.quality = quality;
    image.settings.setDefine("webp:lossless", String(quality === 100));
    image.settings.setDefine("webp:exact", "true"); // Keeps the colours under transparent pixels.
  });

const write = (picture: Picture, format: "JPEG" | "WEBP", configure: (image: IMagickImage) => void) =>
  withImage((image) => {
    importRaster(image, toRaster(toEightBits(picture)));
    image.strip(); // No timestamps: equal pictures give equal files.
    configure(image);
    return image.write(format, (borrowed) => borrowed.slice());
  });
