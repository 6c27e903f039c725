import type { Picture, Plane } from "../../image/picture";
import { coloursOf, pictureLayer, samplingOf } from "./viewer/layers";

/** A picture at the 8 bits that a canvas shows. */
export function imageDataOf(picture: Picture): ImageData {
  const { width, height } = picture;
  const whole = samplingOf({ left: 0, top: 0, width, height }, 1);
  return new ImageData(coloursOf(pictureLayer(picture), whole), width);
}

/** The inner edge of the region whose values are above `threshold`, in one colour on transparency. */
export function outlineOf(
  { width, height, values }: Plane<ArrayLike<number>>,
  colour: readonly [number, number, number],
  threshold = 0,
): ImageData {
  const image = new ImageData(width, height);
  const rgba = [...colour, 255];
  const outside = (index: number) => values[index] <= threshold;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (outside(i)) continue;
      const beside = (x > 0 && outside(i - 1)) || (x < width - 1 && outside(i + 1));
      const aboveOrBelow = (y > 0 && outside(i - width)) || (y < height - 1 && outside(i + width));
      if (beside || aboveOrBelow) image.data.set(rgba, 4 * i);
    }
  }
  return image;
}
