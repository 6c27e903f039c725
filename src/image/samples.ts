import { type Picture, type Samples, type Size, whiteOf } from "./picture";

/** Zeros at the depth of `like`. */
export const samplesLike = (like: Samples, length: number): Samples =>
  like instanceof Uint16Array ? new Uint16Array(length) : new Uint8Array(length);

/** The picture after one change of geometry to both its colours and its alpha. */
export function reshape(
  picture: Picture,
  { width, height }: Size,
  change: (samples: Samples, channels: number) => Samples,
): Picture {
  const { rgb, alpha, grey } = picture;
  return { width, height, grey, rgb: change(rgb, 3), ...(alpha && { alpha: change(alpha, 1) }) };
}

/** [height, width, channels] as files hold it: grey, grey and alpha, RGB, or RGBA. */
export interface Raster extends Size {
  samples: Samples;
  channels: number;
}

export function fromRaster({ width, height, samples, channels }: Raster): Picture {
  const grey = channels < 3;
  if (channels === 3) return { width, height, grey, rgb: samples };
  const pixels = width * height;
  const rgb = samplesLike(samples, pixels * 3);
  for (let colour = 0; colour < 3; colour++) {
    copyChannel(samples, grey ? 0 : colour, channels, rgb, colour, 3);
  }
  if (channels === 1) return { width, height, grey, rgb };
  const alpha = samplesLike(samples, pixels);
  copyChannel(samples, channels - 1, channels, alpha, 0, 1);
  const white = whiteOf(alpha);
  return { width, height, grey, rgb, ...(alpha.some((value) => value !== white) && { alpha }) };
}

export function toRaster({ width, height, rgb, alpha, grey }: Picture): Raster {
  const colours = grey ? 1 : 3;
  const channels = colours + (alpha ? 1 : 0);
  if (channels === 3) return { width, height, channels, samples: rgb };
  const samples = samplesLike(rgb, width * height * channels);
  for (let colour = 0; colour < colours; colour++) copyChannel(rgb, colour, 3, samples, colour, channels);
  if (alpha) copyChannel(alpha, 0, 1, samples, colours, channels);
  return { width, height, channels, samples };
}

function copyChannel(
  source: Samples,
  from: number,
  stride: number,
  target: Samples,
  to: number,
  step: number,
) {
  for (; from < source.length; from += stride, to += step) target[to] = source[from];
}

/** The same shades at the depth of `like`. Samples that have that depth are not copied. */
export function toDepthOf(samples: Samples, like: Samples): Samples {
  const gain = whiteOf(like) / whiteOf(samples);
  if (gain === 1) return samples;
  const converted = samplesLike(like, samples.length);
  for (let i = 0; i < samples.length; i++) converted[i] = samples[i] * gain + 0.5;
  return converted;
}

export const toEightBits = (picture: Picture): Picture =>
  reshape(picture, picture, (samples) => toDepthOf(samples, new Uint8Array()));
