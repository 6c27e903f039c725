// All that the studio and the `uncertainty` command show about one picture, as plain data.

import { luma } from "../image/luma";
import type { Picture, Plane, Size } from "../image/picture";
import type { WorkOptions } from "../inference/progress";
import type { Upscaler } from "../inference/upscaler";
import { residualMap } from "../metrics/residual";
import { buildNetwork } from "../models/registry";
import type { ModelFile } from "../weights/model-file";
import { expectedError } from "./calibration";
import { type Eum, hardMap, toEum } from "./eum";
import { harrisComponents } from "./harris";
import type { MapOptions, UncertaintyMapper } from "./monte-carlo";
import { edgeMap, hardToEasyRatios, type Ranking, rankAgainst } from "./ranking";

/** A plane in 8-bit grey levels, with its mean. */
export interface ErrorMap extends Plane {
  mean: number;
}

export interface Branches {
  easy: Picture;
  hard: Picture;
  /** The weight of `hard` in the result, 0..1; the easy mask is 1 minus it. */
  hardMask: Plane;
}

/** How well the uncertainty foretells the true error. */
export interface Check {
  error: ErrorMap;
  /** The order of the EUM, before it is rounded to 256 levels. */
  uncertainty: Ranking;
  /** The baseline to beat. */
  edges: Ranking;
  /** The error ranked by itself: the lowest curve possible. */
  ideal: Ranking;
  /** By threshold, 0..255: the hard pixels' mean error over the easy ones'. */
  hardToEasy: (number | null)[];
}

/** Every picture and plane has the result's size. */
export interface Analysis extends Eum {
  picture: Picture;
  /** In 8-bit grey levels. */
  deviation: Plane;
  /** 1 above the threshold, else 0. */
  hard: Plane<Uint8Array>;
  /** Undefined for a model from another tool. */
  trainedWithDropout?: boolean;
  /** For a calibrated model. */
  expectedError?: ErrorMap;
  /** With `explain`: 0 flat, 1 edge, 2 corner, in the target or else in the result. */
  harris?: Plane<Uint8Array>;
  /** With `explain`, for EU-DC. */
  branches?: Branches;
  /** Given a target. */
  check?: Check;
}

export interface AnalyseOptions extends MapOptions {
  /** Also give what EU-DC divides a picture by. On a large picture it takes several times the memory. */
  explain?: boolean;
}

/** About the share of the time that the map takes, beside one plain pass. */
const MAP_SHARE = 0.85;

/** `mapper` runs `model`. Without a target or a size, the result is `input` at the model's scale. */
export async function analysePicture(
  mapper: UncertaintyMapper,
  model: Omit<ModelFile, "weights">,
  { input, target, size: asked }: { input: Picture; target?: Picture; size?: Size },
  { explain, signal, onProgress, ...sampling }: AnalyseOptions = {},
): Promise<Analysis> {
  const { scale } = model.spec;
  const size: Size = target ?? asked ?? { width: input.width * scale, height: input.height * scale };
  const between = (from: number, to: number) => ({
    signal,
    onProgress: (done: number) => onProgress?.(from + done * (to - from)),
  });

  const { deviation } = await mapper.map(input, size, { ...sampling, ...between(0, MAP_SHARE) });
  const showsBranches = explain && buildNetwork(model.spec).outputs.hardMask !== undefined;
  const restored = showsBranches ? (1 + MAP_SHARE) / 2 : 1;
  const picture = await mapper.restore(input, size, between(MAP_SHARE, restored));
  const branches = showsBranches
    ? await renderBranches(mapper, input, size, between(restored, 1))
    : undefined;

  const map = toEum(deviation);
  return {
    ...map,
    picture,
    deviation,
    hard: hardMap(map.eum, map.threshold),
    trainedWithDropout: model.training?.trainedWithDropout,
    expectedError: model.calibration && withMean(expectedError(deviation, model.calibration)),
    harris: explain ? harrisComponents(luma(target ?? picture)) : undefined,
    branches,
    check: target && check(withMean(residualMap(picture, target)), deviation, map.eum, edgeMap(input, size)),
  };
}

export const renderBranches = (
  upscaler: Upscaler,
  input: Picture,
  size: Size,
  options?: WorkOptions,
): Promise<Branches> =>
  upscaler.render(input, size, { pictures: ["easy", "hard"], planes: ["hardMask"] }, options);

const withMean = (plane: Plane): ErrorMap => ({
  ...plane,
  mean: plane.values.reduce((sum, value) => sum + value, 0) / plane.values.length,
});

function check(error: ErrorMap, deviation: Plane, eum: Plane<Uint8Array>, edges: Plane): Check {
  const rank = rankAgainst(error);
  return {
    error,
    uncertainty: rank(deviation),
    edges: rank(edges),
    ideal: rank(error),
    hardToEasy: hardToEasyRatios(eum, error),
  };
}
