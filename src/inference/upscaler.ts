import type { Engine } from "../compute/engine";
import type { Box, Picture, Plane, Size } from "../image/picture";
import { resizeBicubic } from "../image/resize";
import type { Network, Node } from "../models/layers";
import type { Weights } from "../models/parameters";
import type { Model } from "../models/spec";
import { adaptive } from "./adaptive";
import { pictureCanvas, planeCanvas } from "./canvas";
import { selfEnsemble } from "./ensemble";
import { tiled } from "./method";
import type { WorkOptions } from "./progress";
import { checkResultSize, Runner, type RunnerOptions } from "./runner";
import type { Workspace } from "./stage";
import { intersect, wholeOf } from "./tiles";

export interface UpscaleOptions extends WorkOptions {
  /** The mean over the picture's 8 flips and rotations: a little better, and 8 times the work. */
  selfEnsemble?: boolean;
  /** For EU-DC: skip the hard branch on the tiles that its gate finds easy. */
  adaptive?: boolean;
  /** With `adaptive`: in place of the model's own. Higher is faster and less exact. */
  gateThreshold?: number;
}

export interface Upscaled {
  picture: Picture;
  /** With `adaptive`: the share of tiles that skipped the hard branch. */
  skippedShare?: number;
  /** With `adaptive`: those tiles, in the result's pixels. */
  skipped?: Box[];
}

/** Runs a model on whole pictures of any size, in tiles. Calls may overlap; they run in turn. */
export class Upscaler {
  protected readonly runner: Runner;
  private readonly scale: number;
  private readonly gateThreshold?: number;

  constructor(engine: Engine, model: Model, options?: RunnerOptions) {
    this.runner = new Runner(engine, model, options);
    this.scale = model.spec.scale;
    this.gateThreshold = model.gateThreshold;
  }

  /** Other weights for the same network. Compiled programs are kept. */
  setWeights(weights: Weights): void {
    this.runner.setWeights(weights);
  }

  /** The picture at the model's scale. Depth, alpha and greyness are kept. */
  upscale(picture: Picture, options: UpscaleOptions = {}): Promise<Upscaled> {
    return this.enlarge(
      picture,
      { width: picture.width * this.scale, height: picture.height * this.scale },
      options,
    );
  }

  /** The model's picture of `size`. `input` is that large already, or an LR picture at any scale. */
  readonly restore = async (input: Picture, size: Size, options: UpscaleOptions = {}): Promise<Picture> =>
    (await this.enlarge(input, size, options)).picture;

  /** Any of the network's outputs at `size`, in one pass. A plane is the mean of its output's channels. */
  async render<PictureName extends string, PlaneName extends string>(
    input: Picture,
    { width, height }: Size,
    names: { pictures: PictureName[]; planes: PlaneName[] },
    options: WorkOptions = {},
  ): Promise<Record<PictureName, Picture> & Record<PlaneName, Plane>> {
    const size = { width, height };
    checkResultSize(size);
    const all = [...names.pictures, ...names.planes];
    const canvases = [
      ...names.pictures.map(() => pictureCanvas(size, input)),
      ...names.planes.map(() => planeCanvas(size)),
    ];
    const method = (workspace: Workspace) =>
      tiled(
        workspace,
        all.map((name) => outputNamed(workspace.network, name)),
      );
    await this.runner.run(input, size, { method, canvases }, options);
    const results = Object.fromEntries(all.map((name, index) => [name, canvases[index].result]));
    return results as Record<PictureName, Picture> & Record<PlaneName, Plane>;
  }

  /** Between jobs: frees the device's memory until the next one. */
  release(): void {
    this.runner.release();
  }

  dispose(): void {
    this.runner.dispose();
  }

  private async enlarge(input: Picture, { width, height }: Size, options: UpscaleOptions): Promise<Upscaled> {
    const size = { width, height };
    checkResultSize(size);
    if (options.adaptive && options.selfEnsemble) {
      throw new Error("Adaptive inference saves time and the self-ensemble spends it. Choose one of them.");
    }
    const canvas = pictureCanvas(size, input);
    let tiles: { box: Box; hard: boolean }[] = [];
    const method = (workspace: Workspace) => {
      // A job starts again after the device ran out of memory.
      tiles = [];
      if (options.adaptive)
        return adaptive(
          workspace,
          (box, hard) => tiles.push({ box, hard }),
          options.gateThreshold ?? this.gateThreshold,
        );
      const plain = tiled(workspace, [workspace.network.outputs.image]);
      return options.selfEnsemble ? selfEnsemble(plain) : plain;
    };
    await this.runner.run(input, size, { method, canvases: [canvas] }, options);

    const picture = input.alpha
      ? { ...canvas.result, alpha: resizeBicubic(input, size).alpha }
      : canvas.result;
    if (!options.adaptive) return { picture };
    const skipped = tiles.filter(({ hard }) => !hard).map(({ box }) => intersect(box, wholeOf(size)));
    return { picture, skipped, skippedShare: skipped.length / tiles.length };
  }
}

function outputNamed({ outputs }: Network, name: string): Node {
  const output = outputs[name];
  if (!output)
    throw new Error(`The network has no output "${name}". It has ${Object.keys(outputs).join(", ")}.`);
  return output;
}
