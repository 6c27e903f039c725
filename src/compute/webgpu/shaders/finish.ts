import { float, floatsIn, reshaped, type Shader, type View, widthOf } from "./shader";

/** Where a convolution's sums go: y = gain · activation(sum + bias) + residual. */
export interface Destination {
  y: View;
  /** Gets the activation's input. */
  sum?: View;
  bias?: View;
  slope?: View | number;
  gain?: number;
  residual?: View;
}

/** Gives each group of channels a row of its own, so that a group may have any width. */
export const byGroup = (view: View, groups: number): View =>
  reshaped(view, (floatsIn(view) / widthOf(view)) * groups, widthOf(view) / groups);

/** Declares `finish(pixel, channelGroup, quad, value)`. */
export function finishing(
  { y, sum, bias, slope, gain = 1, residual }: Destination,
  groups: number,
): Pick<Shader, "reads" | "writes" | "declarations"> {
  const split = (view?: View) => view && byGroup(view, groups);
  const learnt = typeof slope === "number" ? undefined : slope;
  const slopeValue = typeof slope === "number" ? float(slope) : "slope_at(channelGroup, quad)";
  return {
    reads: { bias: split(bias), slope: split(learnt), residual: split(residual) },
    writes: { output: split(y), beforeActivation: split(sum) },
    declarations: /* wgsl */ `
      fn finish(pixel: i32, channelGroup: i32, quad: i32, sum: vec4f) {
        let row = pixel * ${groups} + channelGroup;
        var value = sum;
        ${bias ? "value += bias_at(channelGroup, quad);" : ""}
        ${sum ? "beforeActivation_set(row, quad, value);" : ""}
        ${slope === undefined ? "" : `value = select(value * ${slopeValue}, value, value > vec4f());`}
        output_set(row, quad, value * ${float(gain)}${residual ? " + residual_at(row, quad)" : ""});
      }`,
  };
}
