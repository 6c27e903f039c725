// The samples of a 16-bit PNG, which ImageMagick would round to 8 bits.

import { decode as decodePng } from "fast-png";
import { onlySamples } from "./png-chunks";
import type { Raster } from "./samples";

/** Where a PNG's first chunk holds its bits per sample. */
const PNG_DEPTH_AT = 24;

/** Undefined for a file of 8 bits or fewer. */
export function readDeepPng(bytes: Uint8Array): Raster | undefined {
  if (bytes[PNG_DEPTH_AT] !== 16) return undefined;
  const { width, height, channels, data, transparency } = decodePng(onlySamples(bytes));
  const raster = { width, height, channels, samples: data as Uint16Array };
  return transparency ? withColourKey(raster, transparency) : raster;
}

/** Adds an alpha channel in which one colour is transparent. */
function withColourKey({ samples, channels, ...size }: Raster, key: Uint16Array): Raster {
  const keyed = new Uint16Array((samples.length / channels) * (channels + 1));
  for (let from = 0, to = 0; from < samples.length; to++) {
    for (let channel = 0; channel < channels; channel++, from++) {
      keyed[to + channel] = samples[from];
      if (samples[from] !== key[channel]) keyed[to + channels] = 65535;
    }
    to += channels;
  }
  return { ...size, samples: keyed, channels: channels + 1 };
}
