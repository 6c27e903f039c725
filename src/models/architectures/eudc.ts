// EU-DC: an easy branch after a few blocks, a hard branch after many more, and masks that mix the two.
// The paper gives no code, so the heads follow CDC (Wei et al., 2020) and the size in its Table 4.
import { count, defineArchitecture, flag } from "../architecture";
import { inSteps, repeat, rrdbBlock } from "../blocks";
import {
  add,
  affine,
  conv,
  dropout,
  leakyRelu,
  mul,
  type Node,
  prelu,
  scaled,
  shuffle,
  sigmoid,
} from "../layers";

/** The parts in which the paper's network and the light one differ. */
interface Parts {
  head(lr: Node): Node;
  block(x: Node, index: number): Node;
  /** What the branch adds to the enlarged input, and its mask before the softmax; both at the output's size. */
  branch(name: string, head: Node, features: Node): { detail: Node; logit: Node };
}

function paperParts(channels: number, scale: number): Parts {
  const layer = (name: string, x: Node) => leakyRelu(conv(name, x, channels));
  return {
    head: (lr) => conv("head", lr, channels),
    block: (x, index) => rrdbBlock(`body.${index}`, x, channels >> 1),
    branch(name, head, features) {
      const joined = add(head, conv(`${name}.join`, features, channels));
      const upsampled = inSteps(scale, joined, (x, factor, step) =>
        leakyRelu(shuffle(conv(`${name}.up.${step}`, x, channels * factor ** 2), factor)),
      );
      const sampled = dropout(upsampled);
      const maskFeatures = layer(`${name}.mask.1`, layer(`${name}.mask.0`, sampled));
      return {
        detail: conv(`${name}.image.1`, layer(`${name}.image.0`, sampled), 3),
        logit: conv(`${name}.mask.2`, maskFeatures, 3, { kernel: 1 }),
      };
    },
  };
}

/** Compact's layers. All stays on the LR grid, where a convolution costs a scale²-th. */
function lightParts(channels: number, scale: number): Parts {
  const layer = (name: string, x: Node) => prelu(`${name}.slope`, conv(name, x, channels));
  const picture = (name: string, x: Node, kernel: number) =>
    shuffle(conv(name, x, 3 * scale ** 2, { kernel }), scale);
  return {
    head: (lr) => layer("head", lr),
    block: (x, index) => layer(`body.${index}`, x),
    branch(name, _head, features) {
      const sampled = dropout(features);
      return { detail: picture(`${name}.image`, sampled, 3), logit: picture(`${name}.mask`, sampled, 1) };
    },
  };
}

export const eudc = defineArchitecture({
  title: "EU-DC",
  settings: {
    channels: count("Channels", 8, 256),
    easyBlocks: count("Blocks before the easy branch", 1, 40),
    hardBlocks: count("Further blocks before the hard branch", 1, 40),
    light: flag("Single convolutions as blocks, and heads at LR size"),
  },
  sizes: {
    eudc: {
      title: "EU-DC",
      description: "The paper's two-branch network, on 20 of ESRGAN's blocks.",
      settings: { channels: 64, easyBlocks: 5, hardBlocks: 15, light: 0 },
    },
    "eudc-s": {
      title: "EU-DC S",
      description: "The same two branches, small enough to train in minutes. It can skip easy regions.",
      settings: { channels: 24, easyBlocks: 2, hardBlocks: 10, light: 1 },
    },
  },

  build({ lr, enlarged, scale }, { channels, easyBlocks, hardBlocks, light }) {
    const parts = (light ? lightParts : paperParts)(channels, scale);
    const head = parts.head(lr);
    const shallow = repeat(easyBlocks, head, parts.block);
    const deep = repeat(hardBlocks, shallow, (x, index) => parts.block(x, easyBlocks + index));
    const easyBranch = parts.branch("easy", head, shallow);
    const hardBranch = parts.branch("hard", head, deep);

    // Without the enlarged input, dropout would disturb the colours, and uncertainty would show brightness.
    const easy = add(enlarged, easyBranch.detail);
    const hard = add(enlarged, hardBranch.detail);
    // A softmax over two is the sigmoid of their difference.
    const hardMask = sigmoid(add(hardBranch.logit, scaled(easyBranch.logit, -1)));
    const easyMask = affine(hardMask, [-1], [1]);
    const image = add(mul(easy, easyMask), mul(hard, hardMask));

    // Not in the paper: a logit for "this LR pixel is hard", known before the hard branch runs.
    const gate = conv("gate.1", leakyRelu(conv("gate.0", shallow, 8)), 1, { kernel: 1 });
    return { image, easy, hard, hardMask, gate };
  },
});
