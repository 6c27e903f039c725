import type { Picture } from "../image/picture";

/** How far colours spread, in pixels. A network's output hardly depends on what lies farther away. */
const BLEED_DISTANCE = 16;

/**
 * The picture without its alpha, and with the visible colours spread into the fully transparent pixels.
 * These are mostly stored as black, which a network would sharpen into a dark fringe.
 */
export function bleedColours({ alpha, ...opaque }: Picture): Picture {
  if (!alpha?.includes(0)) return opaque;
  const { width, height } = opaque;
  const rgb = opaque.rgb.slice();
  const UNREACHED = 255;
  const distance = Uint8Array.from(alpha, (value) => (value > 0 ? 0 : UNREACHED));
  const neighbours = (pixel: number): number[] => {
    const x = pixel % width;
    const found = [];
    if (x > 0) found.push(pixel - 1);
    if (x < width - 1) found.push(pixel + 1);
    if (pixel >= width) found.push(pixel - width);
    if (pixel < width * (height - 1)) found.push(pixel + width);
    return found;
  };

  let ring: number[] = [];
  for (let pixel = 0; pixel < distance.length; pixel++) {
    if (distance[pixel] === 0 || !neighbours(pixel).some((other) => distance[other] === 0)) continue;
    distance[pixel] = 1;
    ring.push(pixel);
  }
  for (let step = 1; step <= BLEED_DISTANCE; step++) {
    const next = [];
    for (const pixel of ring) {
      const around = neighbours(pixel);
      const coloured = around.filter((other) => distance[other] < step);
      for (let channel = 0; channel < 3; channel++) {
        const sum = coloured.reduce((total, other) => total + rgb[other * 3 + channel], 0);
        rgb[pixel * 3 + channel] = Math.round(sum / coloured.length);
      }
      for (const other of around.filter((each) => distance[each] === UNREACHED)) {
        distance[other] = step + 1;
        next.push(other);
      }
    }
    ring = next;
  }
  return { ...opaque, rgb };
}
