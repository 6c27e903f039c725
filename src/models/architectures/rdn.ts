// RDN (Zhang et al., 2018): residual dense blocks, whose results are all fused at the end.
import { channels, count, defineArchitecture, growth } from "../architecture";
import { densely, inSteps, repeat } from "../blocks";
import { countKeys, entryOf, filterOf, hasLayers } from "../keys";
import { add, concat, conv, dropout, type Node, relu, residual, scaled, shuffle } from "../layers";

export const rdn = defineArchitecture({
  title: "RDN",
  settings: {
    channels,
    growth,
    blocks: count("Dense blocks", 1, 32),
    convs: count("Convolutions in a block", 1, 16),
    range: { ...count("Range of values inside: 255 or 1", 1, 255), revealed: false },
  },
  sizes: {
    rdn: {
      title: "RDN",
      description: "Densely connected, in its paper's configuration B.",
      settings: { channels: 64, growth: 64, blocks: 16, convs: 8, range: 255 },
    },
  },

  build({ lr, scale }, { channels, growth, blocks, convs, range }) {
    const shallow = conv("SFENet1", scaled(lr, range), channels);
    const results: Node[] = [];
    repeat(blocks, conv("SFENet2", shallow, channels), (x, b) => {
      const all = densely(convs, x, (all, c) => relu(conv(`RDBs.${b}.convs.${c}.conv.0`, all, growth)));
      results.push(residual(x, conv(`RDBs.${b}.LFF`, all, channels, { kernel: 1 })));
      return results[b];
    });
    const fused = conv("GFF.1", conv("GFF.0", concat(results), channels, { kernel: 1 }), channels);

    let layer = 0;
    const nextName = () => `UPNet.${2 * layer++}`;
    const upsampled = inSteps(scale, add(shallow, fused), (x, factor) =>
      shuffle(conv(nextName(), x, growth * factor ** 2), factor),
    );
    return { image: scaled(conv(nextName(), dropout(upsampled), 3), 1 / range) };
  },

  recognise(file) {
    if (!hasLayers(file, "SFENet1", "RDBs.0.LFF")) return undefined;
    const growth = filterOf(file, "RDBs.0.convs.0.conv.0").outputs;
    const steps = countKeys(file, /^UPNet\.\d+\.weight$/) - 1;
    return {
      settings: {
        channels: filterOf(file, "SFENet1").outputs,
        growth,
        blocks: countKeys(file, /\.LFF\.weight$/),
        convs: countKeys(file, /^RDBs\.0\.convs\..*\.weight$/),
      },
      scales: [Math.sqrt(filterOf(file, "UPNet.0").outputs / growth) ** steps],
      entry: entryOf(file, "SFENet1"),
      weightsAt: () => file,
    };
  },
});
