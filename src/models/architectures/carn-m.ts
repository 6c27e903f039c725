// CARN-M and CARN as first published (Ahn et al., 2018). Unlike CutBlur's CARN, they have no long skip,
// and a ReLU after every sum, fusion and upsampler.
import { count, defineArchitecture, flag } from "../architecture";
import { cascade, convReluConv, inSteps } from "../blocks";
import { entryOf, filterOf, hasLayers, rename, without } from "../keys";
import { conv, dropout, type Node, relu, residual, shuffle } from "../layers";
import { addMean, range, rangeOf, subtractMean } from "../mean-shift";

const CHANNELS = 64;

export const carnM = defineArchitecture({
  title: "CARN-M",
  settings: {
    mobile: flag("Efficient blocks, shared within a group"),
    groupsLog2: count("Groups in a convolution, as a power of 2", 0, 4),
    range,
  },
  sizes: {
    "carn-m": {
      title: "CARN-M",
      description: "CARN for phones: grouped convolutions and shared blocks.",
      settings: { mobile: 1, groupsLog2: 2, range: 1 },
    },
    "carn-original": {
      title: "CARN, original",
      description: "CARN as its authors published it.",
      settings: { mobile: 0, groupsLog2: 0, range: 1 },
    },
  },

  build({ lr, scale }, { mobile, groupsLog2, range }) {
    const grouped = (name: string, x: Node, width = CHANNELS) =>
      relu(conv(name, x, width, { groups: 2 ** groupsLog2 }));
    const efficient = (prefix: string, x: Node) =>
      conv(`${prefix}.4`, grouped(`${prefix}.2`, grouped(`${prefix}.0`, x)), CHANNELS, { kernel: 1 });
    const fusion = (prefix: string) => (all: Node, number: number) =>
      relu(conv(`${prefix}c${number}.body.0`, all, CHANNELS, { kernel: 1 }));
    const group = (input: Node, g: number) => {
      const block = (x: Node, b: number) =>
        relu(residual(x, mobile ? efficient(`b${g}.b1.body`, x) : convReluConv(`b${g}.b${b}.body`, x)));
      return cascade(3, input, block, fusion(`b${g}.`));
    };

    const features = cascade(3, conv("entry", subtractMean(lr, range), CHANNELS), group, fusion(""));
    const upsampled = inSteps(scale, features, (x, factor, step) =>
      shuffle(grouped(`upsample.up.body.${3 * step}`, x, CHANNELS * factor ** 2), factor),
    );
    return { image: addMean(conv("exit", dropout(upsampled), 3), range) };
  },

  recognise(file) {
    if (!hasLayers(file, "entry", "b1.c1.body.0", "exit")) return undefined;
    // The published files hold an upsampler for each scale: `up2`, `up3` and `up4`.
    const weightsAt = (scale: number) =>
      without(
        rename(file, [[new RegExp(`^upsample\\.up${scale}\\.`), "upsample.up."]]),
        /^(sub_mean|add_mean|upsample\.up\d)\./,
      );
    const scaleOf = (scale: number) =>
      [0, 3]
        .map((index) => filterOf(weightsAt(scale), `upsample.up.body.${index}`).outputs || CHANNELS)
        .reduce((product, outputs) => product * Math.sqrt(outputs / CHANNELS), 1);
    const scales = [4, 3, 2].filter((scale) => scaleOf(scale) === scale);
    const groupWidth = filterOf(weightsAt(scales[0]), "upsample.up.body.0").inputs;
    return {
      settings: {
        mobile: Number(hasLayers(file, "b1.b1.body.4")),
        groupsLog2: Math.log2(CHANNELS / (groupWidth || filterOf(file, "b1.b1.body.0").inputs)),
        range: rangeOf(file, "add_mean.shifter"),
      },
      scales: scales.length > 0 ? scales : [1],
      entry: entryOf(file, "entry"),
      weightsAt,
    };
  },
});
