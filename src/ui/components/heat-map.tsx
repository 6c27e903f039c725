import "./heat-map.css";
import { useMemo } from "react";
import { type ColourMapName, paint } from "../../image/colour-maps";
import type { Plane } from "../../image/picture";
import { outlineOf } from "./image-data";
import { PixelCanvas } from "./picture-canvas";

/** Residuals are drawn in `inferno` and uncertainty in `viridis`, so that one never passes for the other. */
export interface HeatScale {
  map: ColourMapName;
  max: number;
}

type Values = Plane<ArrayLike<number>>;

/** A layer of a `PictureFrame`. */
export function HeatMap({
  plane,
  map,
  max,
  ...layer
}: HeatScale & { plane: Values; label?: string; opacity?: number }) {
  const image = useMemo(() => new ImageData(paint(plane, { map, max }), plane.width), [plane, map, max]);
  return <PixelCanvas image={image} {...layer} />;
}

// Neither colour map holds this magenta, and few photographs do.
const EDGE_COLOUR = [255, 64, 200] as const;

/** A layer that outlines where a mask or map is above `threshold`. */
export function Outline({ plane, threshold }: { plane: Values; threshold?: number }) {
  const image = useMemo(() => outlineOf(plane, EDGE_COLOUR, threshold), [plane, threshold]);
  return <PixelCanvas image={image} />;
}

const ramp: Values = {
  width: 256,
  height: 1,
  values: Float32Array.from({ length: 256 }, (_, level) => level),
};

export function HeatLegend({ map, max, unit }: HeatScale & { unit: string }) {
  return (
    <div className="heat-legend hint">
      <span>0</span>
      <span className="heat-legend-ramp">
        <HeatMap plane={ramp} map={map} max={255} />
      </span>
      <span>
        {Number(max.toPrecision(3))} {unit}
      </span>
    </div>
  );
}
