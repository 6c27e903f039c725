// Heat maps whose lightness rises evenly, so they also read in greyscale and with colour blindness.

import { interpolateInferno, interpolateViridis } from "d3-scale-chromatic";
import type { Plane } from "./picture";

/** [256, 4] RGBA, from a function that gives "#rrggbb" for a value in 0..1. */
function tabulate(colourAt: (value: number) => string): Uint8ClampedArray {
  const table = new Uint8ClampedArray(256 * 4);
  const view = new DataView(table.buffer);
  for (let level = 0; level < 256; level++) {
    view.setUint32(level * 4, Number.parseInt(`${colourAt(level / 255).slice(1)}ff`, 16));
  }
  return table;
}

/** [256, 4] RGBA each, from the lowest value to the highest. */
export const colourMaps = { viridis: tabulate(interpolateViridis), inferno: tabulate(interpolateInferno) };

export type ColourMapName = keyof typeof colourMaps;

/** [height, width, 4] RGBA, ready for `ImageData`. 0 gets the map's first colour; `max` and above get its last. */
export function paint(
  { values }: Plane<ArrayLike<number>>,
  { map, max }: { map: ColourMapName; max: number },
): Uint8ClampedArray<ArrayBuffer> {
  const colours = new Uint32Array(colourMaps[map].buffer);
  const pixels = new Uint32Array(values.length);
  const gain = max > 0 ? 255 / max : 0;
  for (let i = 0; i < pixels.length; i++) {
    pixels[i] = colours[(Math.min(255, Math.max(0, values[i] * gain)) + 0.5) | 0];
  }
  return new Uint8ClampedArray(pixels.buffer);
}
