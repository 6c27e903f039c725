import type { Tensor4D } from "@tensorflow/tfjs-core";
import { evaluate } from "../compute/evaluate";
import { kernels } from "../compute/kernels";
import { term } from "../compute/term";
import { layoutsOf, lookUp } from "../inference/part";
import type { Routine } from "../inference/routine";
import { interpret, sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import { sizeOf } from "../models/parameters";
import { Draws } from "../recipe/random";
import { DETAIL_REACH, detailOf } from "./detail";

/** Dropout's seed is a float, which holds whole numbers up to this. */
const SEEDS = 2 ** 24;

/** The last nodes that are the same in every pass. */
function beforeDropout(output: Node): Node[] {
  const varies = interpret<boolean>(
    [output],
    (node, inputs) => node.op === "dropout" || inputs.includes(true),
  );
  const read = [...varies].flatMap(([node, random]) => (random ? node.inputs : []));
  return [...new Set(read.filter((node) => !varies.get(node)))];
}

/**
 * Gives each value's summed squared deviation over `passes` passes with dropout on. What comes before the dropout
 * runs once. Welford's update stands in for the paper's equation 10, which cancels badly in 32-bit floats.
 */
export const sampleDropout = (passes: number, seed: number, detailOnly: boolean): Routine => ({
  name: detailOnly ? "dropout of detail" : "dropout",
  passes,
  reach: detailOnly ? DETAIL_REACH : 0,

  async compile(kit, { outputs: [output], mask, shapeOf, feeds, weights }) {
    const shape = shapeOf(output);
    const [dropoutSeed, count, mean, squares] = [1, 1, sizeOf(shape), sizeOf(shape)].map((n) =>
      kit.allocate(n),
    );
    const fixed = beforeDropout(output);
    const kept = fixed.map((node) => kit.allocate(sizeOf(shapeOf(node))));
    const layouts = layoutsOf([output]);
    const shaken = (detailOnly ? sortNodes([output]).filter(({ op }) => op === "dropout") : []).map(
      (node) => ({
        node,
        features: node.inputs[0],
        detail: kit.allocate(sizeOf(shapeOf(node))),
      }),
    );

    await kit.compile(() => {
      const fed = feeds();
      const values = evaluate(fixed, fed, weights());
      for (const [index, value] of values.entries()) kept[index].store(value);
      for (const { features, detail } of shaken)
        detail.store(
          detailOf(values[fixed.indexOf(features)], lookUp(layouts, features).density, mask && fed.get(mask)),
        );
    });
    await kit.compile(() => {
      const known = new Map(fixed.map((node, index) => [node, kept[index].load<Tensor4D>(shapeOf(node))]));
      const options = { dropoutSeed: dropoutSeed.load([1]) };
      for (const { node, features, detail } of shaken) {
        const whole = detail.load<Tensor4D>(shapeOf(node));
        const [thinned] = evaluate([node], new Map([[features, whole]]), new Map(), options);
        known.set(
          node,
          kernels().map([term(lookUp(known, features)).sub(whole).add(thinned)])[0] as Tensor4D,
        );
      }
      const [sample] = evaluate([output], known, weights(), options);
      const oldMean = mean.load(shape);
      const step = term(sample).sub(oldMean);
      const newMean = step.div(count.load([1])).add(oldMean);
      const newSquares = step.mul(term(sample).sub(newMean)).add(squares.load(shape));
      kernels().assign(
        new Map([
          [mean, newMean],
          [squares, newSquares],
        ]),
        0,
      );
    });
  },

  launch({ arrays: [dropoutSeed, count, mean, squares], programs: [once, pass] }, { left, top }) {
    const zeros = new Float32Array(mean.length);
    mean.write(zeros);
    squares.write(zeros);
    once.run();
    // Each tile has its own masks, or their noise would repeat across the picture.
    const draws = new Draws(seed, "uncertainty", left, top);
    for (let done = 1; done <= passes; done++) {
      dropoutSeed.write(Float32Array.of(draws.integer(SEEDS)));
      count.write(Float32Array.of(done));
      pass.run();
    }
    return Promise.all([squares.read()]);
  },
});
