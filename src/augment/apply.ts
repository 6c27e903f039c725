import type { Edit, Mix, Plan, Region } from "./plan";

/** Square patches in 0..1: `input` and `target` are [count, size, size, 3], the others [count, size, size]. */
export interface Patches {
  count: number;
  size: number;
  input: Float32Array;
  target: Float32Array;
  guide?: Float32Array;
  /** 0 where a pixel is left out of the loss. Absent when all count. */
  lossMask?: Float32Array;
}

/** The augmented patches. The given ones are not changed, and arrays that stay the same are shared. */
export function applyPlan(patches: Patches, { edit, hrInput }: Plan): Patches {
  const source = hrInput ? { ...patches, input: patches.target } : patches;
  return edit ? { ...source, ...applyEdit(source, edit) } : source;
}

function applyEdit(patches: Patches, edit: Edit): Partial<Patches> {
  const { input, target, guide, count, size } = patches;
  switch (edit.kind) {
    case "paste":
      return { input: paste(patches, edit.region) };
    case "blend":
      return { input: blend(input, edit.keep, edit.colours), target: blend(target, edit.keep, edit.colours) };
    case "permute":
      return { input: permute(input, edit.order), target: permute(target, edit.order) };
    case "mix": {
      const mixed = (values: Float32Array) => mix(values, size, edit.region, edit);
      return { input: mixed(input), target: mixed(target), guide: guide && mixed(guide) };
    }
    case "eraseBox":
    case "erasePixels": {
      const erased = input.slice();
      const lossMask = new Float32Array(count * size ** 2).fill(1);
      for (let sample = 0; sample < count; sample++) {
        const first = sample * size ** 2;
        for (const [from, to] of touchedRuns(edit, sample, size)) {
          erased.fill(0, 3 * (first + from), 3 * (first + to));
          lossMask.fill(0, first + from, first + to);
        }
      }
      return { input: erased, lossMask };
    }
  }
}

/** Pixel indices from … to − 1. */
type Run = [from: number, to: number];

/** The pixels of one sample that an edit changes. */
export function touchedRuns(edit: Edit, sample: number, size: number): Run[] {
  if (edit.kind === "erasePixels") return edit.pixels[sample].map((pixel) => [pixel, pixel + 1]);
  return "region" in edit ? runsOf(edit.region, size) : [[0, size ** 2]];
}

function runsOf({ box, inside }: Region, size: number): Run[] {
  const rows = Array.from({ length: box.height }, (_, row): Run => {
    const from = (box.top + row) * size + box.left;
    return [from, from + box.width];
  });
  if (inside) return rows;
  return [0, ...rows.map(([, to]) => to)].map((from, row) => [from, rows[row]?.[0] ?? size ** 2]);
}

function paste({ input, target, size }: Patches, region: Region): Float32Array {
  const pasted = input.slice();
  const runs = runsOf(region, size);
  for (let first = 0; first < input.length; first += 3 * size ** 2) {
    for (const [from, to] of runs)
      pasted.set(target.subarray(first + 3 * from, first + 3 * to), first + 3 * from);
  }
  return pasted;
}

function blend(values: Float32Array, keep: number, colours: number[][]): Float32Array {
  const blended = new Float32Array(values.length);
  const length = values.length / colours.length;
  for (const [sample, colour] of colours.entries()) {
    const [red, green, blue] = colour.map((value) => (1 - keep) * value);
    for (let i = sample * length; i < (sample + 1) * length; i += 3) {
      blended[i] = keep * values[i] + red;
      blended[i + 1] = keep * values[i + 1] + green;
      blended[i + 2] = keep * values[i + 2] + blue;
    }
  }
  return blended;
}

function permute(values: Float32Array, [first, second, third]: number[]): Float32Array {
  const permuted = new Float32Array(values.length);
  for (let i = 0; i < values.length; i += 3) {
    permuted[i] = values[i + first];
    permuted[i + 1] = values[i + second];
    permuted[i + 2] = values[i + third];
  }
  return permuted;
}

/** `values` may have any number of channels. */
export function mix(
  values: Float32Array,
  size: number,
  region: Region,
  { keep, partners }: Mix,
): Float32Array {
  const mixed = values.slice();
  const length = values.length / partners.length;
  const channels = length / size ** 2;
  const runs = runsOf(region, size);
  for (const [sample, partner] of partners.entries()) {
    const first = sample * length;
    const toPartner = (partner - sample) * length;
    for (const [from, to] of runs) {
      const end = first + channels * to;
      for (let i = first + channels * from; i < end; i++) {
        mixed[i] = keep * values[i] + (1 - keep) * values[i + toPartner];
      }
    }
  }
  return mixed;
}
