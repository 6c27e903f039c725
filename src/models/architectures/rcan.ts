// RCAN (Zhang et al., 2018): groups of residual blocks, each with channel attention.
import { channels, count, defineArchitecture } from "../architecture";
import { convReluConv, repeat } from "../blocks";
import { headAndTail, recogniseHeadAndTail } from "../edsr-style";
import { countKeys, filterOf, hasLayers, rename } from "../keys";
import { add, conv, globalMean, mul, type Node, relu, residual, sigmoid } from "../layers";
import { meanShiftLayers, range } from "../mean-shift";

export const rcan = defineArchitecture({
  title: "RCAN",
  settings: {
    channels,
    groups: count("Residual groups", 1, 20),
    blocks: count("Blocks in a group", 1, 40),
    reduction: count("How much the attention narrows the channels", 1, 64),
    range,
  },
  sizes: {
    rcan: {
      title: "RCAN",
      description: "Over 400 layers deep, with channel attention. Slow, and among the most accurate.",
      settings: { channels: 64, groups: 10, blocks: 20, reduction: 16, range: 255 },
    },
  },

  build(frame, settings) {
    const { channels, groups, blocks, reduction } = settings;
    const attention = (prefix: string, x: Node) => {
      const narrow = Math.max(1, Math.floor(channels / reduction));
      const squeezed = relu(conv(`${prefix}.0`, globalMean(x), narrow, { kernel: 1 }));
      return mul(x, sigmoid(conv(`${prefix}.2`, squeezed, channels, { kernel: 1 })));
    };
    const block = (prefix: string, x: Node) =>
      residual(x, attention(`${prefix}.3.conv_du`, convReluConv(prefix, x)));
    const group = (input: Node, g: number) => {
      const features = repeat(blocks, input, (x, b) => block(`body.${g}.body.${b}.body`, x));
      return add(input, conv(`body.${g}.body.${blocks}`, features, channels));
    };
    const body = (head: Node) => conv(`body.${groups}`, repeat(groups, head, group), channels);
    return { image: headAndTail(frame, settings, body) };
  },

  recognise(file) {
    const groups = countKeys(file, /^body\.\d+\.(body\.0\.body|residual_group\.0\.rcab)\.0\.weight$/);
    const blocks = countKeys(file, /^body\.0\.(body\.\d+\.body|residual_group\.\d+\.rcab)\.0\.weight$/);
    const weights = rename(file, [
      // BasicSR.
      [/residual_group\.(\d+)\.rcab\.3\.attention\.1\./, "body.$1.body.3.conv_du.0."],
      [/residual_group\.(\d+)\.rcab\.3\.attention\.3\./, "body.$1.body.3.conv_du.2."],
      [/residual_group\.(\d+)\.rcab\./, "body.$1.body."],
      [/^(body\.\d+)\.conv\./, `$1.body.${blocks}.`],
      [/^conv_after_body\./, `body.${groups}.`],
    ]);
    const squeezer = "body.0.body.0.body.3.conv_du.0";
    if (!hasLayers(weights, squeezer)) return undefined;
    const { inputs, outputs } = filterOf(weights, squeezer);
    return recogniseHeadAndTail(weights, { groups, blocks, reduction: Math.floor(inputs / outputs) });
  },

  toSpandrel(weights, { channels, range }, scale) {
    // spandrel reads the width off the upsampler, and takes it to be 64 where there is none.
    if (scale === 1 && channels !== 64) return undefined;
    // It works on 0..255 where it finds the mean shift's layers, and on 0..1 where it does not.
    if (range === 0) return weights;
    return range === 255 ? new Map([...meanShiftLayers(range), ...weights]) : undefined;
  },
});
