import { jpegRoundTrip } from "../image/codec";
import type { Picture, Size } from "../image/picture";
import { resizeBicubic } from "../image/resize";
import { samplesLike } from "../image/samples";
import type { Draws } from "../recipe/random";
import type { Degradation } from "../recipe/schema";
import { addNoise } from "./noise";

export type Method = "bicubic" | "realistic" | "noise" | "jpeg";

/** How a network's input is made when no LR file gives it. */
export function methodOf({ task, degradation }: Degradation): Method {
  if (task === "denoise") return "noise";
  return task === "jpeg" ? "jpeg" : degradation;
}

/** The input for `target`, at 1/scale of its size. Its sides divide by the scale. */
export async function degrade(target: Picture, degradation: Degradation, draws: Draws): Promise<Picture> {
  const { scale, sigma, quality } = degradation;
  const size = { width: target.width / scale, height: target.height / scale };
  switch (methodOf(degradation)) {
    case "bicubic":
      return resizeBicubic(target, size);
    case "noise":
      return addNoise(target, sigma, draws);
    case "jpeg":
      return jpegRoundTrip(target, quality);
    case "realistic":
      return degradeRealistically(target, size, draws);
  }
}

/**
 * Blur, resize, noise and JPEG, each of random strength and sometimes absent: one round of the model in
 * Real-ESRGAN (Wang et al., 2021), with milder ranges that a small network can learn to undo.
 */
async function degradeRealistically(target: Picture, size: Size, draws: Draws): Promise<Picture> {
  let picture = target;
  if (draws.chance(0.8)) {
    const sigma = draws.uniform(0.2, 1 + target.width / size.width / 2);
    const [across, down] = [sigma * draws.uniform(0.7, 1), sigma * draws.uniform(0.7, 1)];
    picture = blurAndTranspose(blurAndTranspose(picture, across), down);
  }
  if (draws.chance(0.5)) {
    const factor = draws.uniform(0.6, 1);
    picture = resizeBicubic(picture, {
      width: Math.ceil(size.width * factor),
      height: Math.ceil(size.height * factor),
    });
  }
  picture = resizeBicubic(picture, size);
  if (draws.chance(0.7))
    picture = addNoise(picture, draws.uniform(1, 15), draws, draws.chance(0.4) || picture.grey);
  return draws.chance(0.75) ? jpegRoundTrip(picture, 40 + draws.integer(56)) : picture;
}

/** A Gaussian blur along the rows. The result is transposed, so a second call blurs the columns. */
function blurAndTranspose({ width, height, rgb: source, grey }: Picture, sigma: number): Picture {
  const radius = Math.ceil(2.5 * sigma);
  const bell = Float64Array.from({ length: 2 * radius + 1 }, (_, tap) =>
    Math.exp(-(((tap - radius) / sigma) ** 2) / 2),
  );
  const total = bell.reduce((sum, weight) => sum + weight);
  const weights = bell.map((weight) => weight / total);
  const rgb = samplesLike(source, source.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let red = 0.5;
      let green = 0.5;
      let blue = 0.5;
      for (let tap = 0; tap < weights.length; tap++) {
        const from = (y * width + Math.min(width - 1, Math.max(0, x + tap - radius))) * 3;
        red += weights[tap] * source[from];
        green += weights[tap] * source[from + 1];
        blue += weights[tap] * source[from + 2];
      }
      const to = (x * height + y) * 3;
      rgb[to] = red;
      rgb[to + 1] = green;
      rgb[to + 2] = blue;
    }
  }
  return { width: height, height: width, rgb, grey };
}
