// Makes the metrics that need add-ons ready for `evaluatePairs`.

import type { Engine } from "../compute/engine";
import { type AddOnId, type AddOnSource, loadAddOnWeights, loadPristineModel } from "./add-ons";
import { type LpipsNet, lpipsFeatures } from "./backbones";
import type { MetricName, Scorers } from "./evaluate";
import { Lpips } from "./lpips";
import { niqe } from "./niqe";

export interface MetricChoice {
  metrics: readonly MetricName[];
  lpipsNet: LpipsNet;
}

const lpipsAddOns = (net: LpipsNet) => [lpipsFeatures[net].backbone, `lpips-${net}`] as const;

export const addOnsOfMetrics = ({ metrics, lpipsNet }: MetricChoice): AddOnId[] => [
  ...(metrics.includes("lpips") ? lpipsAddOns(lpipsNet) : []),
  ...(metrics.includes("niqe") ? (["niqe"] as const) : []),
];

/** Only LPIPS asks for the engine. Rejects with `MissingAddOnError` before any picture is scored. */
export async function loadScorers(
  { metrics, lpipsNet }: MetricChoice,
  source: AddOnSource,
  engine: () => Engine | Promise<Engine>,
): Promise<Scorers & { dispose(): void }> {
  const pristine = metrics.includes("niqe") ? await loadPristineModel(source) : undefined;
  const lpips = metrics.includes("lpips") ? await loadLpips(lpipsNet, source, engine) : undefined;
  return {
    niqe: pristine && ((picture, { grey }, { border }) => niqe({ ...picture, grey }, pristine, border)),
    lpips: lpips && ((picture, reference) => lpips.distance(picture, reference)),
    dispose: () => lpips?.dispose(),
  };
}

async function loadLpips(net: LpipsNet, source: AddOnSource, engine: () => Engine | Promise<Engine>) {
  const [backboneId, channelsId] = lpipsAddOns(net);
  const backbone = await loadAddOnWeights(backboneId, source);
  const channelWeights = await loadAddOnWeights(channelsId, source);
  return new Lpips(await engine(), net, new Map([...backbone, ...channelWeights]));
}
