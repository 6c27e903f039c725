// A view as a picture, made from the data: some browsers add noise to pixels that are read back from a canvas.

import type { Box, Picture, Size } from "../../../image/picture";
import { coloursOf, type Layer, samplingOf } from "./layers";

export interface Shot {
  scene: Size;
  /** The part of the scene to show. */
  part: Box;
  /** A whole number. */
  zoom: number;
}

const GAP = 4;
const WHITE = 255;

function blank({ width, height }: Size): Picture {
  return { width, height, grey: false, rgb: new Uint8Array(3 * width * height).fill(WHITE) };
}

/** The layers, one over the other, on white. */
export function flatten(layers: Layer[], { scene, part, zoom }: Shot): Picture {
  const picture = blank({ width: part.width * zoom, height: part.height * zoom });
  const { rgb } = picture;
  for (const layer of layers) {
    const ratio = layer.source.width / scene.width;
    const [left, top, width, height] = [part.left, part.top, part.width, part.height].map(
      (side) => side * ratio,
    );
    const colours = coloursOf(layer, samplingOf({ left, top, width, height }, ratio / zoom));
    const opacity = (layer.opacity ?? 1) / 255;
    for (let from = 0, to = 0; to < rgb.length; from += 4) {
      const cover = opacity * colours[from + 3];
      for (let channel = 0; channel < 3; channel++, to++) {
        rgb[to] += cover * (colours[from + channel] - rgb[to]) + 0.5;
      }
    }
  }
  return picture;
}

/** Copies the first `width` pixels of each row. */
function paste(from: Picture, to: Picture, { left, top, width }: Omit<Box, "height">): void {
  for (let y = 0; y < from.height; y++) {
    const start = 3 * y * from.width;
    to.rgb.set(from.rgb.subarray(start, start + 3 * width), 3 * ((top + y) * to.width + left));
  }
}

/** Pictures of one size, row by row. */
export function inGrid(pictures: Picture[], columns: number): Picture {
  const [{ width, height }] = pictures;
  const rows = Math.ceil(pictures.length / columns);
  const sheet = blank({ width: columns * (width + GAP) - GAP, height: rows * (height + GAP) - GAP });
  for (const [index, picture] of pictures.entries()) {
    const [left, top] = [(index % columns) * (width + GAP), Math.floor(index / columns) * (height + GAP)];
    paste(picture, sheet, { left, top, width });
  }
  return sheet;
}

/** `first` as far as the column `at`, then a white line, then `second`. */
export function wiped([first, second]: Picture[], at: number): Picture {
  const both = { ...second, rgb: second.rgb.slice() };
  paste(first, both, { left: 0, top: 0, width: at });
  if (at < both.width) paste(blank({ width: 1, height: both.height }), both, { left: at, top: 0, width: 1 });
  return both;
}
