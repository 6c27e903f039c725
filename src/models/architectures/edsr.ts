// EDSR (Lim et al., 2017): residual blocks without normalisation.
import { channels, count, defineArchitecture } from "../architecture";
import { convReluConv, repeat } from "../blocks";
import { headAndTail, recogniseHeadAndTail } from "../edsr-style";
import { countKeys, hasLayers, rename } from "../keys";
import { conv, type Node, residual, scaled } from "../layers";
import { range } from "../mean-shift";

export const edsr = defineArchitecture({
  title: "EDSR",
  settings: {
    channels,
    blocks: count("Residual blocks", 1, 128),
    residualScale: { label: "Residual scale", min: 0.01, max: 1, whole: false, revealed: false },
    range,
  },
  sizes: {
    "edsr-baseline": {
      title: "EDSR baseline",
      description: "The 16-block network that most papers compare with.",
      settings: { channels: 64, blocks: 16, residualScale: 1, range: 255 },
    },
    edsr: {
      title: "EDSR",
      description: "The wide network behind most of the CutBlur paper's results.",
      settings: { channels: 256, blocks: 32, residualScale: 0.1, range: 255 },
    },
  },

  build(frame, settings) {
    const { channels, blocks, residualScale } = settings;
    const block = (x: Node, index: number) =>
      residual(x, scaled(convReluConv(`body.${index}.body`, x), residualScale));
    const body = (head: Node) => conv(`body.${blocks}`, repeat(blocks, head, block), channels);
    return { image: headAndTail(frame, settings, body) };
  },

  recognise(file) {
    const blocks = countKeys(file, /^body\.\d+\.(body\.0|conv1)\.weight$/);
    const weights = rename(file, [
      // BasicSR.
      [/^(body\.\d+)\.conv1\./, "$1.body.0."],
      [/^(body\.\d+)\.conv2\./, "$1.body.2."],
      [/^conv_after_body\./, `body.${blocks}.`],
    ]);
    return hasLayers(weights, "body.0.body.0", "body.0.body.2")
      ? recogniseHeadAndTail(weights, { blocks })
      : undefined;
  },
});
