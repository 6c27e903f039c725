// ESRGAN's VGG128 discriminator (Wang et al., 2018), with BasicSR's layer names.
import { batchNorm, conv, input, leakyRelu, type Network, type Node } from "./layers";

const WIDTHS = [64, 128, 256, 512, 512];
const HALVING = { kernel: 4, stride: 2, padding: 1 };

/** [n, side, side, 3] RGB in 0..1 → [n, 1, 1, 1], high where the picture looks real. */
export function buildDiscriminator(side: number): Network<"logit"> {
  const lastSide = side >> WIDTHS.length;
  if (lastSide < 1) {
    throw new Error(`The discriminator needs patches of ${2 ** WIDTHS.length} pixels or more, not ${side}.`);
  }
  const normalised = (name: string, x: Node, width: number, options = {}) =>
    leakyRelu(batchNorm(`bn${name}`, conv(`conv${name}`, x, width, { ...options, bias: false })));

  const picture = input(3);
  const features = WIDTHS.reduce((x, width, stage) => {
    const wider = stage === 0 ? leakyRelu(conv("conv0_0", x, width)) : normalised(`${stage}_0`, x, width);
    return normalised(`${stage}_1`, wider, width, HALVING);
  }, picture);
  // A dense layer is a convolution as large as its input.
  const hidden = leakyRelu(conv("linear1", features, 100, { kernel: lastSide, padding: 0 }));
  return { input: picture, outputs: { logit: conv("linear2", hidden, 1, { kernel: 1 }) } };
}
