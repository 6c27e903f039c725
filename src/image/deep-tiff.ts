// The samples of a TIFF with more than 8 bits, which ImageMagick would round to 8.

import { BaseDecoder, fromArrayBuffer, type GeoTIFFImage, type Pool } from "geotiff";
import { PictureError } from "./formats";
import type { Raster } from "./samples";
import { unpackBlock } from "./tiff-blocks";

// Values of TIFF 6.0's tags.
const WHITE_IS_ZERO = 0;
const RGB = 2;
const INTERLEAVED = 1;
const UNSIGNED_INTEGER = 1;
const PREMULTIPLIED_ALPHA = 1;

/** Samples of 9 to 15 bits are stretched to 16. Undefined unless the file is grey or RGB. */
export async function readDeepTiff(bytes: Uint8Array, hasAlpha: boolean): Promise<Raster | undefined> {
  const image = await (await fromArrayBuffer(new Uint8Array(bytes).buffer)).getImage();
  const bits = image.getBitsPerSample();
  if (bits > 16 || image.getSampleFormat() !== UNSIGNED_INTEGER) {
    throw new PictureError(
      "TIFF with signed, floating-point or 32-bit samples is not supported. Save it as 16-bit unsigned.",
    );
  }
  const interpretation = await image.fileDirectory.loadValue("PhotometricInterpretation");
  if (interpretation === undefined || interpretation > RGB) return undefined;

  const colours = interpretation === RGB ? 3 : 1;
  const channels = colours + (hasAlpha ? 1 : 0);
  const wanted = [0, 1, 2, 3].slice(0, channels);
  const pool = blockDecoders(image, !image.littleEndian && bits === 16) as Pool;
  // geotiff undoes prediction and unpacks bits as if every file were little-endian, so we make that true.
  image.littleEndian = true;
  const samples = (await image.readRasters({ samples: wanted, interleave: true, pool })) as Uint16Array;
  const premultiplied =
    hasAlpha && (await image.fileDirectory.loadValue("ExtraSamples"))?.[0] === PREMULTIPLIED_ALPHA;
  const white = 2 ** bits - 1;
  for (let at = 0; at < samples.length; at += channels) {
    const full = premultiplied ? Math.max(samples[at + colours], 1) : white;
    for (let i = at; i < at + colours; i++) {
      const level = Math.min(Math.round((65535 * samples[i]) / full), 65535);
      samples[i] = interpretation === WHITE_IS_ZERO ? 65535 - level : level;
    }
    if (hasAlpha) samples[at + colours] = Math.round((65535 * samples[at + colours]) / white);
  }
  return { width: image.getWidth(), height: image.getHeight(), samples, channels };
}

/** With `swapBytes`, each strip or tile turns little-endian as soon as it is unpacked. */
function blockDecoders(image: GeoTIFFImage, swapBytes: boolean): Pick<Pool, "bindParameters"> {
  const samples = image.planarConfiguration === INTERLEAVED ? image.getSamplesPerPixel() : 1;
  const rowBytes = Math.ceil((image.getTileWidth() * samples * image.getBitsPerSample()) / 8);
  return {
    bindParameters(compression, parameters) {
      const decoder = new BaseDecoder(parameters);
      decoder.decodeBlock = async (packed: ArrayBuffer) => {
        const block = await unpackBlock(
          compression,
          new Uint8Array(packed),
          rowBytes * image.getTileHeight(),
        );
        return swapBytes ? new Uint16Array(block).map((word) => (word << 8) | (word >> 8)).buffer : block;
      };
      return decoder;
    },
  };
}
