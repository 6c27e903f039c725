// Between whole pictures, which stay integers, and the floats of one block.

import { fromFloats, NotFiniteError } from "../image/floats";
import { type Box, type Picture, type Plane, type Size, whiteOf } from "../image/picture";
import { samplesLike } from "../image/samples";
import { emptyField, type Field, indexIn } from "./field";
import { intersect, scaleBox, wholeOf } from "./tiles";

/** RGB in 0..1 over `box`. A picture that ends inside a cell is completed with copies of its last pixels. */
export function readField({ width, height, rgb }: Picture, density: number, box: Box): Field {
  const field = emptyField({ density, channels: 3 }, box);
  const pixels = scaleBox(box, density);
  const white = whiteOf(rgb);
  for (let y = pixels.top, to = 0; y < pixels.top + pixels.height; y++) {
    const row = Math.min(y, height - 1) * width;
    for (let x = pixels.left; x < pixels.left + pixels.width; x++) {
      const from = 3 * (row + Math.min(x, width - 1));
      for (let colour = 0; colour < 3; colour++) field.values[to++] = rgb[from + colour] / white;
    }
  }
  return field;
}

/** A whole result that is filled block by block. */
export interface Canvas<Result = unknown> {
  result: Result;
  /** `density` is the canvas's: its pixels along a cell. */
  draw(field: Field, density: number): void;
}

/** Takes RGB in 0..1, at the depth of `like`, and grey if that is. */
export function pictureCanvas({ width, height }: Size, like: Picture): Canvas<Picture> {
  const result = { width, height, grey: like.grey, rgb: samplesLike(like.rgb, width * height * 3) };
  return {
    result,
    draw(field, density) {
      const pixels = scaleBox(field.box, density);
      const { rgb } = fromFloats(field.values, pixels, like);
      const box = intersect(pixels, wholeOf(result));
      for (let y = box.top; y < box.top + box.height; y++) {
        const start = indexIn(field, box.left, y);
        result.rgb.set(rgb.subarray(start, start + 3 * box.width), 3 * (y * width + box.left));
      }
    },
  };
}

/** Takes the mean of a field's channels, and repeats the pixels of a field that is coarser than the canvas. */
export function planeCanvas({ width, height }: Size): Canvas<Plane> {
  const result = { width, height, values: new Float32Array(width * height) };
  return {
    result,
    draw(field, density) {
      const { channels, values } = field;
      const repeats = density / field.density;
      const box = intersect(scaleBox(field.box, density), wholeOf(result));
      for (let y = box.top; y < box.top + box.height; y++) {
        const row = indexIn(field, 0, Math.floor(y / repeats));
        for (let x = box.left; x < box.left + box.width; x++) {
          const from = row + Math.floor(x / repeats) * channels;
          let sum = 0;
          for (let channel = 0; channel < channels; channel++) sum += values[from + channel];
          if (!Number.isFinite(sum)) throw new NotFiniteError();
          result.values[y * width + x] = sum / channels;
        }
      }
    },
  };
}
