// The two controls that act inside the network rather than on its input.
import type { Draws } from "../recipe/random";
import { drawMix, type Mix } from "./plan";

/** Manifold Mixup (Verma et al., 2019). Depth 0 is the input. */
export interface ManifoldPlan extends Mix {
  depth: number;
}

export function drawManifoldPlan(draws: Draws, alpha: number, depths: number, count: number): ManifoldPlan {
  return { depth: draws.integer(depths), ...drawMix(draws, alpha, count) };
}

/** [sites, count, count]: the matrix that mixes the samples at each site. All but the drawn one change nothing. */
export function mixingMatrices({ depth, keep, partners }: ManifoldPlan, sites: number): Float32Array {
  const count = partners.length;
  const matrices = new Float32Array(sites * count ** 2);
  for (let site = 0; site < sites; site++) {
    const kept = site + 1 === depth ? keep : 1;
    for (const [sample, partner] of partners.entries()) {
      const row = (site * count + sample) * count;
      matrices[row + sample] += kept;
      matrices[row + partner] += 1 - kept;
    }
  }
  return matrices;
}

/**
 * ShakeDrop (Yamada et al., 2019) as [blocks, 2, count]: each branch's forward and backward factors.
 * The original scales a branch by its mean factor at test time. We divide by it here, as dropout does,
 * so that the trained network is an ordinary one that exports as it is.
 */
export function drawShakeFactors(draws: Draws, rate: number, blocks: number, count: number): Float32Array {
  const factors = new Float32Array(blocks * 2 * count);
  for (let block = 0; block < blocks; block++) {
    const chance = (rate * (block + 1)) / blocks;
    const shaken = draws.chance(chance);
    for (let sample = 0; sample < count; sample++) {
      factors[2 * block * count + sample] = (shaken ? draws.uniform(-1, 1) : 1) / (1 - chance);
      factors[(2 * block + 1) * count + sample] = (shaken ? draws.uniform(0, 1) : 1) / (1 - chance);
    }
  }
  return factors;
}
