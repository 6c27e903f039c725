// Self-ensemble (Lim et al., 2017): the mean of the results for a picture's 8 flips and rotations.

import type { Box } from "../image/picture";
import { emptyField, type Field } from "./field";
import type { Method } from "./method";

const ORIENTATIONS = 8;

/** Mirroring and transposing by turns visits all 8 orientations, and then returns to the first. */
const transposesAt = (step: number) => step % 2 === 1;

const turnBox = ({ left, top, width, height }: Box, step: number): Box =>
  transposesAt(step)
    ? { left: top, top: left, width: height, height: width }
    : { left: -left - width, top, width, height };

function turn(field: Field, step: number): Field {
  const { density, channels, values } = field;
  const turned = emptyField(field, turnBox(field.box, step));
  const row = field.box.width * density * channels;
  const [origin, stepX, stepY] = transposesAt(step) ? [0, row, channels] : [row - channels, -channels, row];
  const [width, height] = [turned.box.width * density, turned.box.height * density];
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = origin + y * stepY; x < width; x++, from += stepX) {
      for (let channel = 0; channel < channels; channel++) turned.values[to++] = values[from + channel];
    }
  }
  return turned;
}

/** For a method with one result. */
export const selfEnsemble = (method: Method): Method => ({
  ...method,
  async run(upright, wanted, progress) {
    let [picture, keep] = [upright, wanted];
    let mean: Field | undefined;
    for (let step = 0; step < ORIENTATIONS; step++) {
      const [result] = await method.run(picture, keep, progress.portion(1 / ORIENTATIONS));
      mean ??= emptyField(result, keep);
      for (let i = 0; i < mean.values.length; i++) mean.values[i] += result.values[i] / ORIENTATIONS;
      [picture, keep, mean] = [turn(picture, step), turnBox(keep, step), turn(mean, step)];
    }
    return [mean as Field];
  },
});
