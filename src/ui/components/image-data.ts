import type { Picture, Plane } from "../../image/picture";

/** A picture at the 8 bits that a canvas shows. */
export function imageDataOf({ width, height, rgb, alpha }: Picture): ImageData {
  const image = new ImageData(width, height);
  const { data } = image;
  const shift = 8 * (rgb.BYTES_PER_ELEMENT - 1);
  for (let pixel = 0; pixel < width * height; pixel++) {
    data[4 * pixel] = rgb[3 * pixel] >> shift;
    data[4 * pixel + 1] = rgb[3 * pixel + 1] >> shift;
    data[4 * pixel + 2] = rgb[3 * pixel + 2] >> shift;
    data[4 * pixel + 3] = alpha ? alpha[pixel] >> shift : 255;
  }
  return image;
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
