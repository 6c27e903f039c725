import type { Scalar, Tensor } from "@tensorflow/tfjs-core";
import { kernels } from "./kernels";
import { differentiable } from "./tape";
import { term } from "./term";

/** The mean of weight · |output − target|. `weight` is a constant [n, h, w, 1]. An exact match has gradient 0. */
export function l1Loss(output: Tensor, target: Tensor, weight?: Tensor): Scalar {
  return differentiable<{ output: Tensor; target: Tensor }, Tensor>(
    { output, target },
    (save) => {
      save(weight ? [output, target, weight] : [output, target]);
      const distance = term(output).sub(target).abs();
      return kernels().map([], { terms: [distance.mul(weight ?? 1).div(output.size)], shape: [] })[0];
    },
    (dy, [savedOutput, savedTarget, savedWeight]) => {
      const slope = (a: Tensor, b: Tensor) => () => {
        const direction = term(a).sub(b).sign();
        return kernels().map([direction.mul(savedWeight ?? 1).mul(term(dy).div(output.size))])[0];
      };
      return { output: slope(savedOutput, savedTarget), target: slope(savedTarget, savedOutput) };
    },
  ) as Scalar;
}
