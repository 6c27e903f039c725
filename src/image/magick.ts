// ImageMagick, held to our formats and limits. This build has 8 bits per channel.

import {
  ColorSpace,
  ConfigurationFiles,
  type IMagickImage,
  initializeImageMagick,
  MagickImage,
  MagickReadSettings,
  ResourceLimits,
} from "@imagemagick/magick-wasm";
import { MAX_PIXELS } from "./formats";
import type { Raster } from "./samples";

// Left alone, it reads some 250 formats and starts other programs for some of them.
const policy = `<policymap>
  <policy domain="delegate" rights="none" pattern="*"/>
  <policy domain="coder" rights="none" pattern="*"/>
  <policy domain="coder" rights="read|write" pattern="{PNG,JPEG,WEBP,BMP,BMP2,BMP3,TIFF,GRAY,GRAYA,RGB,RGBA}"/>
</policymap>`;

export async function startMagick(wasm: Uint8Array | URL): Promise<void> {
  const files = ConfigurationFiles.default;
  files.policy.data = policy;
  await initializeImageMagick(wasm, files);
  ResourceLimits.area = BigInt(MAX_PIXELS * 8);
  ResourceLimits.memory = BigInt(MAX_PIXELS * 16);
  ResourceLimits.disk = 0n;
}

/** Lends `use` an empty image, and frees it afterwards. */
export function withImage<Result>(use: (image: IMagickImage) => Result): Result {
  const image = MagickImage.create();
  try {
    return use(image);
  } finally {
    image.dispose();
  }
}

/** `raster` has 8 bits per sample. */
export function importRaster(image: IMagickImage, { width, height, channels, samples }: Raster): void {
  const format = (["GRAY", "GRAYA", "RGB", "RGBA"] as const)[channels - 1];
  image.read(samples as Uint8Array, new MagickReadSettings({ format, width, height, depth: 8 }));
}

export const isGrey = ({ colorSpace }: IMagickImage): boolean =>
  colorSpace === ColorSpace.Gray || colorSpace === ColorSpace.LinearGray;

export function exportRaster(image: IMagickImage, grey: boolean): Raster {
  const { width, height } = image;
  const order = (grey ? "R" : "RGB") + (image.hasAlpha ? "A" : "");
  const samples = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, order));
  if (!samples) throw new Error(`There is not enough memory for a ${width}×${height} picture.`);
  return { width, height, samples, channels: order.length };
}
