// SRVGGNetCompact, from Real-ESRGAN (Wang et al., 2021): a plain stack of convolutions on the LR grid.
import { channels, count, defineArchitecture } from "../architecture";
import { repeat } from "../blocks";
import { countKeys, entryOf, filterOf, hasLayers } from "../keys";
import { add, conv, dropout, type Node, prelu, shuffle } from "../layers";

export const compact = defineArchitecture({
  title: "Compact",
  settings: { channels, convs: count("Body convolutions", 1, 64) },
  sizes: {
    "compact-s": {
      title: "Compact S",
      description: "Tiny, and trains in a minute or two on any machine.",
      settings: { channels: 24, convs: 8 },
    },
    "compact-m": {
      title: "Compact M",
      description: "Sharper than Compact S, and still fast.",
      settings: { channels: 48, convs: 12 },
    },
    compact: {
      title: "Compact",
      description: "Real-ESRGAN's fast network, the usual choice for video and anime.",
      settings: { channels: 64, convs: 16 },
    },
  },

  build({ lr, enlarged, scale }, { channels, convs }) {
    const layer = (x: Node, index: number) =>
      prelu(`body.${2 * index + 1}`, conv(`body.${2 * index}`, x, channels));
    const features = repeat(convs + 1, lr, layer);
    const detail = conv(`body.${2 * convs + 2}`, dropout(features), 3 * scale ** 2);
    return { image: add(enlarged, shuffle(detail, scale)) };
  },

  recognise(weights) {
    if (!hasLayers(weights, "body.0", "body.1")) return undefined;
    const convs = countKeys(weights, /^body\.\d+\.bias$/) - 2;
    return {
      settings: { channels: filterOf(weights, "body.0").outputs, convs },
      scales: [Math.sqrt(filterOf(weights, `body.${2 * convs + 2}`).outputs / 3)],
      entry: entryOf(weights, "body.0"),
      weightsAt: () => weights,
    };
  },

  toSpandrel: (weights) => weights,
});
