import type { Picture, Plane, Size } from "../image/picture";
import { planeCanvas } from "../inference/canvas";
import { tiled } from "../inference/method";
import type { WorkOptions } from "../inference/progress";
import { checkResultSize } from "../inference/runner";
import type { Workspace } from "../inference/stage";
import { Upscaler } from "../inference/upscaler";
import { clearFlatRegions } from "./flat-regions";
import { sampleDropout } from "./welford";

/** The paper gives no number. */
export const DEFAULT_PASSES = 20;
const MAX_PASSES = 1000;

export interface MapOptions extends WorkOptions {
  passes?: number;
  seed?: number;
  /** Drops whole features, as the paper does, and not only their detail. For weights just trained with dropout. */
  plainDropout?: boolean;
}

/** An upscaler that can also say how sure it is, by Monte Carlo dropout (Gal and Ghahramani, 2016). */
export class UncertaintyMapper extends Upscaler {
  /**
   * How much the model's picture of `size` varies between passes, in 8-bit grey levels: the root of the three
   * colours' mean variance, before clipping. `input` is as for `restore`.
   */
  async map(input: Picture, size: Size, options: MapOptions = {}): Promise<{ deviation: Plane }> {
    const { passes = DEFAULT_PASSES, seed = 0, plainDropout } = options;
    if (!(Number.isInteger(passes) && passes >= 2 && passes <= MAX_PASSES)) {
      throw new RangeError(
        `The number of passes must be a whole number from 2 to ${MAX_PASSES}, not ${passes}.`,
      );
    }
    checkResultSize(size);
    const canvas = planeCanvas(size);
    const method = (workspace: Workspace) => {
      const { image } = workspace.network.outputs;
      return tiled(workspace, [image], sampleDropout(passes, seed, !plainDropout));
    };
    await this.runner.run(input, size, { method, canvases: [canvas] }, options);

    const { values } = canvas.result;
    for (let i = 0; i < values.length; i++) values[i] = 255 * Math.sqrt(Math.max(0, values[i]) / passes);
    clearFlatRegions(canvas.result, input);
    return { deviation: canvas.result };
  }
}
