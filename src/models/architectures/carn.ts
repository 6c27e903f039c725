// CARN as the CutBlur code has it (clovaai/cutblur): a cascade of cascades, between EDSR's head and tail.
import { channels, count, defineArchitecture } from "../architecture";
import { cascade, convReluConv } from "../blocks";
import { headAndTail, recogniseHeadAndTail } from "../edsr-style";
import { countKeys, hasLayers } from "../keys";
import { conv, type Node, residual } from "../layers";
import { range } from "../mean-shift";

export const carn = defineArchitecture({
  title: "CARN",
  settings: { channels, groups: count("Groups", 1, 8), blocks: count("Blocks in a group", 1, 8), range },
  sizes: {
    carn: {
      title: "CARN",
      description: "The CutBlur paper's light network, with cascading connections.",
      settings: { channels: 64, groups: 3, blocks: 3, range: 255 },
    },
  },

  build(frame, settings) {
    const { channels, groups, blocks } = settings;
    const fusion = (prefix: string) => (all: Node, number: number) =>
      conv(`${prefix}c${number}`, all, channels, { kernel: 1 });
    const group = (input: Node, g: number) =>
      cascade(blocks, input, (x, b) => residual(x, convReluConv(`b${g}.b${b}.body`, x)), fusion(`b${g}.`));
    return { image: headAndTail(frame, settings, (head) => cascade(groups, head, group, fusion(""))) };
  },

  recognise(weights) {
    if (!hasLayers(weights, "b1.b1.body.0", "b1.c1", "c1")) return undefined;
    return recogniseHeadAndTail(weights, {
      groups: countKeys(weights, /^c\d+\.weight$/),
      blocks: countKeys(weights, /^b1\.c\d+\.weight$/),
    });
  },
});
