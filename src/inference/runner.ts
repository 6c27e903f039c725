import { DeviceWeights } from "../compute/device-weights";
import { type Engine, type KernelChoices, OutOfMemoryError } from "../compute/engine";
import { MAX_SIDE } from "../image/formats";
import type { Box, Picture, Size } from "../image/picture";
import { enlargeNearest, resizeBicubic } from "../image/resize";
import { sideMultipleOf } from "../models/analysis";
import { canFold, foldModel, unfoldModel } from "../models/fold";
import type { Node } from "../models/layers";
import { listParameters, outputsOf, type Weights } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import type { Model, ModelSpec } from "../models/spec";
import { bleedColours } from "./alpha";
import { type Canvas, readField } from "./canvas";
import { poolsOf, SURVEYS, surveyMeans } from "./global-means";
import { type Method, stagesFor } from "./method";
import { layoutsOf, lookUp } from "./part";
import { ProgramCache } from "./program-cache";
import { Progress, type WorkOptions } from "./progress";
import type { Workspace } from "./stage";
import type { TilePolicy } from "./tile-size";
import { areaOf, divide, grow, wholeOf } from "./tiles";

/** A 12-megapixel photo at ×4 fits. */
const MAX_RESULT_PIXELS = 200_000_000;
const MOST_SETBACKS = 8;

export interface RunnerOptions {
  /** The longest side that a tile keeps, in LR pixels. By default it suits the network and the device. */
  tile?: number;
  choices?: KernelChoices;
}

/** What to compute, and a canvas for each of the method's results. */
export interface Job {
  method(workspace: Workspace): Method;
  canvases: Canvas[];
}

/** Refuses a result that is too large. Call it before making canvases. */
export function checkResultSize({ width, height }: Size): void {
  if (width * height <= MAX_RESULT_PIXELS && Math.max(width, height) <= MAX_SIDE) return;
  throw new RangeError(
    `The result would have ${width}×${height} pixels, and the limit is ${MAX_RESULT_PIXELS / 1e6} megapixels ` +
      `and ${MAX_SIDE} on a side. Cut the picture into parts, or use a model with a smaller scale.`,
  );
}

/** A model folded to take the LR picture, or framed to take a picture of the result's size. */
type Form = "folded" | "framed";

interface Entrance {
  form: Form;
  picture: Picture;
}

/** The cheapest form that can take a picture, and the picture as that form takes it. */
function enter(spec: ModelSpec, input: Picture, size: Size): Entrance {
  const opaque = bleedColours(input);
  const factor = size.width / input.width;
  const isWhole = Number.isInteger(factor) && input.height * factor === size.height;
  if (isWhole && factor === spec.scale && canFold(spec)) return { form: "folded", picture: opaque };
  const repeats = isWhole && (spec.entry !== "bicubic" || factor === 1);
  return { form: "framed", picture: repeats ? enlargeNearest(opaque, factor) : resizeBicubic(opaque, size) };
}

/** Holds a model on a device, and runs jobs over whole pictures, one job at a time and block by block. */
export class Runner {
  private readonly workspaces = new Map<Form, Workspace>();
  /** Whose weights each form has on the device. */
  private readonly written = new Map<Form, Model>();
  private readonly nodeIds = new Map<Node, number>();
  private readonly cache: ProgramCache;
  private readonly policy: TilePolicy;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly lifetime = new AbortController();

  constructor(
    private readonly engine: Engine,
    private model: Model,
    { tile, choices }: RunnerOptions = {},
  ) {
    if (tile !== undefined && !(Number.isInteger(tile) && tile > 0)) {
      throw new RangeError(`The tile's side must be a whole number of pixels above 0, not ${tile}.`);
    }
    this.cache = new ProgramCache(engine, { choices });
    this.policy = { tile, setbacks: 0 };
  }

  /** For the jobs that are asked for from now on. */
  setWeights(weights: Weights): void {
    this.model = { spec: this.model.spec, weights };
  }

  /** Fills the job's canvases, which have `size`. `input` is that large already, or smaller by any factor. */
  run(input: Picture, size: Size, job: Job, options: WorkOptions): Promise<void> {
    const { model } = this;
    const done = this.queue.then(() =>
      this.runShrinking(model, enter(model.spec, input, size), job, options),
    );
    this.queue = done.catch(() => {});
    return done;
  }

  /** A job that is still running rejects. */
  dispose(): void {
    this.lifetime.abort(new Error("The model was closed while it was in use."));
    this.release();
    // A running job may be compiling one more program.
    this.queue.then(() => this.cache.clear());
  }

  release(): void {
    this.cache.clear();
    for (const { weights } of this.workspaces.values()) weights.dispose();
    this.workspaces.clear();
  }

  private async runShrinking(
    model: Model,
    { form, picture }: Entrance,
    job: Job,
    options: WorkOptions,
  ): Promise<void> {
    for (;;) {
      try {
        const progress = new Progress(options, this.lifetime.signal);
        return await runBlocks(this.workspace(form, model), picture, job, progress);
      } catch (error) {
        if (!(error instanceof OutOfMemoryError)) throw error;
        this.release();
        if (this.policy.setbacks++ < MOST_SETBACKS) continue;
        // The tile was not the cause, and the next job may find more room.
        this.policy.setbacks = 0;
        throw error;
      }
    }
  }

  private workspace(form: Form, model: Model): Workspace {
    const known = this.workspaces.get(form);
    if (known && this.written.get(form) === model) return known;
    const { spec, weights } = form === "folded" ? foldModel(model) : unfoldModel(model);
    const workspace = known ?? this.openWorkspace(spec);
    this.workspaces.set(form, workspace);
    workspace.weights.write(weights);
    this.written.set(form, model);
    return workspace;
  }

  private openWorkspace(spec: ModelSpec): Workspace {
    const { engine, cache, policy, nodeIds } = this;
    const network = buildNetwork(spec);
    const layouts = layoutsOf(outputsOf(network), sideMultipleOf(network));
    for (const node of layouts.keys()) nodeIds.set(node, nodeIds.size);
    const weights = new DeviceWeights(engine, listParameters(outputsOf(network)));
    return {
      network,
      layouts,
      weights,
      cache,
      policy,
      device: engine.info,
      means: new Map(),
      idOf: (node) => nodeIds.get(node),
    };
  }
}

/** A picture that fits one window gives that window the right means. */
function needsSurvey(workspace: Workspace, whole: Box): boolean {
  if (poolsOf(workspace).length === 0) return false;
  const [trunk] = stagesFor(workspace, [workspace.network.outputs.image]);
  return trunk.plan({ wanted: whole, bounds: whole }).length > 1;
}

async function runBlocks(
  workspace: Workspace,
  picture: Picture,
  job: Job,
  progress: Progress,
): Promise<void> {
  const { network, layouts } = workspace;
  const [entering, leaving] = [network.input, network.outputs.image].map(
    (node) => lookUp(layouts, node).density,
  );
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side / entering));
  const whole = wholeOf({ width, height });
  const read = (box: Box) => readField(picture, entering, box);

  const surveyShare = needsSurvey(workspace, whole) ? SURVEYS / (SURVEYS + 2) : 0;
  const means = surveyShare
    ? await surveyMeans(workspace, whole, read, progress.portion(surveyShare))
    : workspace.means;
  const method = job.method({ ...workspace, means });
  // A picture that is little larger than a block would leave slivers, which are mostly margin.
  const blocks = areaOf(whole) < 1.5 * method.blockSide ** 2 ? [whole] : divide(whole, method.blockSide);
  for (const block of blocks) {
    const share = ((1 - surveyShare) * areaOf(block)) / areaOf(whole);
    const results = await method.run(read(grow(block, method.margin, whole)), block, progress.portion(share));
    for (const [index, canvas] of job.canvases.entries()) canvas.draw(results[index], leaving);
  }
}
