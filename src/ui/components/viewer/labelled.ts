import { paint } from "../../../image/colour-maps";
import type { Picture } from "../../../image/picture";

import type { Pane } from "./viewer";

const LINE = 18;
const MARGIN = 4;
const RAMP = { width: 96, height: 8 };

/** The picture under a strip with its pane's title, caption and legend. Only the strip passes through a canvas. */
export function labelled(picture: Picture, { title, caption, legend }: Pane): Picture {
  const { width } = picture;
  const height = 3 * LINE + MARGIN;
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.fillStyle = "#000";
  const write = (text: string, line: number, left = MARGIN) => {
    context.font = `${line === 1 ? "600 13px" : "12px"} system-ui, sans-serif`;
    context.fillText(text, left, line * LINE - MARGIN / 2, width - left - MARGIN);
  };
  write(title, 1);
  if (typeof caption === "string") write(caption, 2);
  if (legend) {
    const length = Math.ceil(Math.min(RAMP.width, width / 3));
    const values = Float32Array.from({ length: length * RAMP.height }, (_, index) => index % length);
    const ramp = paint({ width: length, height: RAMP.height, values }, { map: legend.map, max: length - 1 });
    write("0", 3);
    context.putImageData(new ImageData(ramp, length), 4 * MARGIN, 3 * LINE - RAMP.height - MARGIN / 2);
    write(`${legend.max} ${legend.unit}`, 3, 5 * MARGIN + length);
  }

  const strip = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 < 3);
  const rgb = new Uint8Array(strip.length + picture.rgb.length);
  rgb.set(strip);
  rgb.set(picture.rgb, strip.length);
  return { ...picture, height: height + picture.height, rgb };
}
