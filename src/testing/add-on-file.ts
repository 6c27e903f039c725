import { encodeSafetensors } from "../weights/safetensors";

/** The smallest add-on: zeros in the names and shapes of LPIPS's weights for AlexNet. */
export const lpipsAlex = encodeSafetensors(
  new Map(
    [64, 192, 384, 256, 256].map((channels, tap) => [
      `lin${tap}.model.1.weight`,
      { shape: [1, channels, 1, 1], values: new Float32Array(channels) },
    ]),
  ),
);
