import "./picture-canvas.css";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Picture, Size } from "../../image/picture";
import { imageDataOf } from "./image-data";
import { useSize } from "./use-size";

interface LayerProps {
  /** For screen readers. Without one, the layer is a decoration of the one under it. */
  label?: string;
  opacity?: number;
}

/** Pixels that fill their `PictureFrame`, or any positioned parent. */
export function PixelCanvas({ image, label, opacity }: LayerProps & { image: ImageData }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const naming = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return (
    <canvas
      ref={canvas}
      className="pixel-canvas"
      width={image.width}
      height={image.height}
      style={{ opacity }}
      {...naming}
    />
  );
}

const converted = new WeakMap<Picture, ImageData>();

export function PictureCanvas({ picture, ...layer }: LayerProps & { picture: Picture }) {
  const image = converted.get(picture) ?? imageDataOf(picture);
  converted.set(picture, image);
  return <PixelCanvas image={image} {...layer} />;
}

interface FrameProps {
  /** Of the picture that the layers show. */
  size: Size;
  /** `cover` fills the frame and may hide the picture's edges. */
  fit?: "contain" | "cover";
  children: ReactNode;
}

/** Centres layers in a square. When it enlarges them, each pixel gets a whole number of screen pixels. */
export function PictureFrame({ size, fit = "contain", children }: FrameProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const ratios = [room.width / size.width, room.height / size.height].map(
    (ratio) => ratio * devicePixelRatio,
  );
  const exact = fit === "cover" ? Math.max(...ratios) : Math.min(...ratios);
  const zoom = exact < 1 ? exact : (fit === "cover" ? Math.ceil : Math.floor)(exact);
  const [width, height] = [size.width, size.height].map((side) => (side * zoom) / devicePixelRatio);
  const place = { left: Math.round((room.width - width) / 2), top: Math.round((room.height - height) / 2) };
  return (
    <div ref={frame} className="picture-frame">
      <div style={{ ...place, width, height, imageRendering: zoom < 1 ? "auto" : "pixelated" }}>
        {children}
      </div>
    </div>
  );
}
