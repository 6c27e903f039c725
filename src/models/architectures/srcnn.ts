// SRCNN (Dong et al., 2014): three convolutions on the enlarged picture.
import { channels, count, defineArchitecture, flag } from "../architecture";
import { filterOf, hasLayers } from "../keys";
import { conv, dropout, type Node, relu } from "../layers";
import type { WeightTensor } from "../parameters";

export const srcnn = defineArchitecture({
  title: "SRCNN",
  settings: {
    channels,
    mappedChannels: count("Channels after the mapping", 4, 512),
    mappingRadius: count("Radius of the mapping's filter", 0, 3),
    separateColours: flag("Each colour has a network of its own"),
  },
  sizes: {
    srcnn: {
      title: "SRCNN",
      description: "The first network for super-resolution. Small, but slow for its size.",
      settings: { channels: 64, mappedChannels: 32, mappingRadius: 2, separateColours: 0 },
    },
  },

  build({ enlarged }, { channels, mappedChannels, mappingRadius, separateColours }) {
    const groups = separateColours ? 3 : 1;
    const layer = (name: string, x: Node, width: number, kernel: number) =>
      conv(name, x, width, { kernel, groups });
    const patches = relu(layer("conv1", enlarged, groups * channels, 9));
    const mapped = relu(layer("conv2", patches, groups * mappedChannels, 2 * mappingRadius + 1));
    return { image: layer("conv3", dropout(mapped), 3, 5) };
  },

  recognise(file) {
    if (file.size !== 6 || !hasLayers(file, "conv1", "conv2", "conv3")) return undefined;
    const [first, mapping] = [filterOf(file, "conv1"), filterOf(file, "conv2")];
    // Most published files are for luma alone. Such a network runs once on each colour.
    const isGrey = first.inputs === 1;
    return {
      settings: {
        channels: first.outputs,
        mappedChannels: mapping.outputs,
        mappingRadius: mapping.kernel >> 1,
        separateColours: Number(isGrey),
      },
      scales: [2, 3, 4, 1],
      entry: "bicubic",
      weightsAt: () => (isGrey ? new Map([...file].map(([name, tensor]) => [name, thrice(tensor)])) : file),
    };
  },
});

const thrice = ({ shape: [outputs, ...rest], values }: WeightTensor): WeightTensor => ({
  shape: [3 * outputs, ...rest],
  values: Float32Array.from({ length: 3 * values.length }, (_, index) => values[index % values.length]),
});
