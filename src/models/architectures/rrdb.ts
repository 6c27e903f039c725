// RRDBNet, the generator of ESRGAN (Wang et al., 2018) and Real-ESRGAN, with BasicSR's layer names.
import { channels, count, defineArchitecture, flag, growth } from "../architecture";
import { inSteps, repeat, rrdbBlock } from "../blocks";
import { countKeys, filterOf, hasLayers, type Renaming, rename } from "../keys";
import { add, conv, dropout, enlarge, leakyRelu, unshuffle } from "../layers";
import type { Weights } from "../parameters";

export const rrdb = defineArchitecture({
  title: "ESRGAN",
  settings: {
    channels,
    growth,
    blocks: count("RRDB blocks", 1, 64),
    unshuffles: flag("At ×1 and ×2, shrink the input first, as Real-ESRGAN does"),
  },
  sizes: {
    rrdb: {
      title: "ESRGAN (RRDBNet)",
      description: "The network of ESRGAN and Real-ESRGAN, and of most community models.",
      settings: { channels: 64, growth: 32, blocks: 23, unshuffles: 1 },
    },
  },

  build({ lr, scale }, { channels, growth, blocks, unshuffles }) {
    const shrink = unshuffles && scale <= 2 ? 4 / scale : 1;
    const head = conv("conv_first", unshuffle(lr, shrink, "crd"), channels);
    const trunk = repeat(blocks, head, (x, index) => rrdbBlock(`body.${index}`, x, growth));
    const features = add(head, conv("conv_body", trunk, channels));
    const upsampled = inSteps(scale * shrink, features, (x, factor, step) =>
      leakyRelu(conv(`conv_up${step + 1}`, enlarge(x, factor), channels)),
    );
    return { image: conv("conv_last", dropout(leakyRelu(conv("conv_hr", upsampled, channels))), 3) };
  },

  recognise(file) {
    const weights = rename(rename(file, [...esrganNames, ...oldNames(file)]), [[/\.RDB(\d)\./, ".rdb$1."]]);
    if (!hasLayers(weights, "conv_first", "body.0.rdb1.conv1")) return undefined;
    const head = filterOf(weights, "conv_first");
    const enlargement = 2 ** countKeys(weights, /^conv_up\d\.weight$/);
    // At ×4, a first layer with 48 inputs could also follow CutBlur's desubpixel; spandrel reads it as ×1 too.
    const shrink = [12, 48].includes(head.inputs) ? Math.sqrt(head.inputs / 3) : 1;
    return {
      settings: {
        channels: head.outputs,
        growth: filterOf(weights, "body.0.rdb1.conv1").outputs,
        blocks: countKeys(weights, /\.rdb1\.conv1\.weight$/),
        unshuffles: Number(shrink > 1),
      },
      // A single enlargement has the same tensors at ×2 and ×3.
      scales: enlargement === 2 && shrink === 1 ? [2, 3] : [enlargement / shrink],
      entry: "lr",
      weightsAt: () => weights,
    };
  },

  // spandrel takes the growth to be 32, and the scale to be a power of 2.
  toSpandrel: (weights, { growth }, scale) => (growth === 32 && scale !== 3 ? weights : undefined),
});

const esrganNames: Renaming[] = [
  [/^RRDB_trunk\./, "body."],
  [/^trunk_conv\./, "conv_body."],
  [/^upconv/, "conv_up"],
  [/^HRconv\./, "conv_hr."],
];

/** The oldest files number their layers: each enlargement takes three numbers, and the last two follow. */
function oldNames(file: Weights): Renaming[] {
  const enlargements = Math.max(0, countKeys(file, /^model\.\d+\.weight$/) - 3);
  const layer = (index: number, name: string): Renaming => [new RegExp(`^model\\.${index}\\.`), `${name}.`];
  return [
    layer(0, "conv_first"),
    [/^model\.1\.sub\.(\d+\.RDB\d\.conv\d)\.0\./, "body.$1."],
    [/^model\.1\.sub\.\d+\.(?=weight|bias)/, "conv_body."],
    ...Array.from({ length: enlargements }, (_, step) => layer(3 * step + 3, `conv_up${step + 1}`)),
    layer(3 * enlargements + 2, "conv_hr"),
    layer(3 * enlargements + 4, "conv_last"),
  ];
}
