import { stagesOf } from "../recipe/stages";
import type { ModelFile } from "../weights/model-file";
import type { Checkpoint, RunSummary } from "./checkpoint";

export const scoresOf = ({ final }: RunSummary, which: "last" | "best") =>
  final && { ...final[which], baselinePsnr: final.baseline.psnr, protocol: final.protocol };

/** The model as it now stands, or as it was at the top of the validation curve. */
export function modelOf(checkpoint: Checkpoint, which: "last" | "best"): ModelFile {
  const { recipe, spec, dataset, sameSize, best, bestWeights, calibration, gateThreshold } = checkpoint;
  const last = { step: checkpoint.step, weights: checkpoint.averageWeights ?? checkpoint.weights };
  const { step, weights } =
    which === "best" && best && bestWeights ? { ...best, weights: bestWeights } : last;
  return {
    spec,
    weights,
    training: {
      recipe,
      step,
      dataset,
      sameSize,
      trainedWithDropout: stagesOf(recipe).some((stage) => stage.dropout),
      scores: scoresOf(checkpoint, which),
    },
    ...(step === last.step && { calibration, gateThreshold }),
  };
}
