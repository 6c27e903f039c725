import { type Picture, type Plane, whiteOf } from "../image/picture";
import { checkSameSize } from "./protocol";

/** CutBlur's residual Δ: the mean absolute difference over RGB, in 8-bit grey levels at any depth. */
export function residualMap(picture: Picture, reference: Picture): Plane {
  checkSameSize(picture, reference);
  const { width, height, rgb: a } = picture;
  const b = reference.rgb;
  const [gainA, gainB] = [255 / whiteOf(a), 255 / whiteOf(b)];
  const values = new Float32Array(width * height);
  for (let i = 0, at = 0; i < values.length; i++) {
    let sum = 0;
    for (let channel = 0; channel < 3; channel++, at++) sum += Math.abs(a[at] * gainA - b[at] * gainB);
    values[i] = sum / 3;
  }
  return { width, height, values };
}
