import type { Box, Picture } from "./picture";
import { reshape, samplesLike } from "./samples";

/** A copy of the part of the picture inside `box`. */
export function crop(picture: Picture, box: Box): Picture {
  const { left, top, width, height } = box;
  if (left < 0 || top < 0 || left + width > picture.width || top + height > picture.height) {
    throw new RangeError(
      `A ${width}×${height} crop at (${left}, ${top}) does not fit a ${picture.width}×${picture.height} picture.`,
    );
  }
  return reshape(picture, box, (samples, channels) => {
    const row = width * channels;
    const cropped = samplesLike(samples, height * row);
    for (let y = 0; y < height; y++) {
      const start = ((top + y) * picture.width + left) * channels;
      cropped.set(samples.subarray(start, start + row), y * row);
    }
    return cropped;
  });
}

/** Trims the bottom and the right, so that both sides divide by `n`. A picture that fits is not copied. */
export function cropToMultiple(picture: Picture, n: number): Picture {
  const width = picture.width - (picture.width % n);
  const height = picture.height - (picture.height % n);
  const fits = width === picture.width && height === picture.height;
  return fits ? picture : crop(picture, { left: 0, top: 0, width, height });
}

/** Turns a picture upright, given its EXIF orientation (1 to 8; any other value leaves it as it is). */
export function orient(picture: Picture, orientation: number): Picture {
  if (orientation < 2 || orientation > 8) return picture;
  const transposed = orientation >= 5;
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const across = fromRight ? -1 : 1;
  const down = fromBottom ? -picture.width : picture.width;
  const origin =
    (fromRight ? picture.width - 1 : 0) + (fromBottom ? (picture.height - 1) * picture.width : 0);
  const [stepX, stepY] = transposed ? [down, across] : [across, down];
  const { width, height } = transposed ? { width: picture.height, height: picture.width } : picture;
  return reshape(picture, { width, height }, (samples, channels) => {
    const upright = samplesLike(samples, samples.length);
    for (let y = 0, to = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const from = (origin + y * stepY + x * stepX) * channels;
        for (let channel = 0; channel < channels; channel++) upright[to++] = samples[from + channel];
      }
    }
    return upright;
  });
}
