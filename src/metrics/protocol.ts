// The rules of scoring. Papers differ in them by more than their methods differ, so every figure names its own.

import { luma } from "../image/luma";
import { type Box, type Picture, type Plane, type Size, whiteOf } from "../image/picture";
import type { ProtocolName, Task } from "../recipe/schema";

interface Rules {
  channels: "y" | "rgb";
  /** Whether Y is rounded to the picture's depth. */
  roundsY: boolean;
  /** The pixels left out on each side. */
  border: number;
  /** Whether SSIM first shrinks large pictures, as Wang's `ssim.m` does. */
  subsamplesSsim: boolean;
}

export interface Protocol extends Rules {
  /** For people, such as "Y, border 4". */
  label: string;
}

export interface ScoringContext {
  task: Task;
  /** The scale of the test data. */
  scale: number;
  /** The dataset's `layout`. */
  layout?: string;
  /** In place of the protocol's own border. */
  border?: number;
}

const plain = { channels: "y", roundsY: false, subsamplesSsim: false } as const;

const rulesOf: Record<ProtocolName, (context: ScoringContext) => Rules> = {
  usual: ({ task, scale }) => ({
    ...plain,
    channels: task === "denoise" ? "rgb" : "y",
    border: task === "sr" ? scale : 0,
  }),
  // From solver.py and option.py of clovaai/cutblur.
  cutblur({ task, scale, layout }) {
    const border = task === "sr" ? scale : 4;
    if (layout?.startsWith("DIV2K")) return { ...plain, channels: "rgb", border: border + 6 };
    return task === "denoise" ? { ...plain, channels: "rgb", border } : { ...plain, roundsY: true, border };
  },
  // The paper states none; these rules give its figures for bicubic.
  eudc: () => ({ ...plain, border: 4, subsamplesSsim: true }),
};

export function resolveProtocol(name: ProtocolName, context: ScoringContext): Protocol {
  const own = rulesOf[name](context);
  const rules = { ...own, border: context.border ?? own.border };
  return { ...rules, label: describeRules(rules, false) };
}

/** The label of figures from colour pictures, or from grey ones. */
export function describeRules({ channels, roundsY, border, subsamplesSsim }: Rules, grey: boolean): string {
  const colour = channels === "rgb" ? "RGB" : roundsY ? "Y rounded" : "Y";
  const parts = [grey ? "Grey" : colour, border > 0 ? `border ${border}` : "no border"];
  return [...parts, ...(subsamplesSsim ? ["SSIM subsampled"] : [])].join(", ");
}

/** The planes that a protocol compares: on 0..255 at any depth, without the border. A grey reference is scored as grey. */
export function planesToCompare(picture: Picture, reference: Picture, protocol: Protocol): [Plane, Plane][] {
  checkSameSize(picture, reference);
  const extractors = reference.grey
    ? [greyLevels]
    : protocol.channels === "rgb"
      ? [0, 1, 2].map((channel) => (of: Picture) => meanOfChannels(of, channel, channel, channel))
      : [protocol.roundsY ? roundedLuma : luma];
  const { border } = protocol;
  return extractors.map((extract) => [trim(extract(picture), border), trim(extract(reference), border)]);
}

export function checkSameSize(picture: Size, reference: Size): void {
  if (picture.width === reference.width && picture.height === reference.height) return;
  throw new Error(
    `The picture is ${picture.width}×${picture.height}, but its reference is ` +
      `${reference.width}×${reference.height}. Crop one to the size of the other.`,
  );
}

function meanOfChannels({ width, height, rgb }: Picture, a: number, b: number, c: number): Plane {
  const divisor = (3 * whiteOf(rgb)) / 255;
  const values = new Float32Array(width * height);
  for (let i = 0, at = 0; i < values.length; i++, at += 3) {
    values[i] = (rgb[at + a] + rgb[at + b] + rgb[at + c]) / divisor;
  }
  return { width, height, values };
}

export const greyLevels = (picture: Picture): Plane => meanOfChannels(picture, 0, 1, 2);

export function roundedLuma(picture: Picture): Plane {
  const plane = luma(picture);
  const { values } = plane;
  const steps = whiteOf(picture.rgb) / 255;
  for (let i = 0; i < values.length; i++) values[i] = Math.floor(values[i] * steps + 0.5) / steps;
  return plane;
}

export function insideBorder({ width, height }: Size, border: number): Box {
  if (Math.min(width, height) <= 2 * border) {
    throw new Error(
      `A border of ${border} leaves nothing of a ${width}×${height} picture. Use a larger picture.`,
    );
  }
  return { left: border, top: border, width: width - 2 * border, height: height - 2 * border };
}

/** Moves the rows inside the border to the front of the plane's own array. */
function trim(plane: Plane, border: number): Plane {
  const { width, height } = insideBorder(plane, border);
  for (let y = 0; y < height; y++) {
    const start = (y + border) * plane.width + border;
    plane.values.copyWithin(y * width, start, start + width);
  }
  return { width, height, values: plane.values.subarray(0, width * height) };
}
