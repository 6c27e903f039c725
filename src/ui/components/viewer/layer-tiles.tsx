import { useMemo } from "react";
import type { Box, Size } from "../../../image/picture";
import { PixelCanvas } from "../picture-canvas";
import { coloursOf, type Layer, samplingOf } from "./layers";
import { styleOf, visiblePart } from "./view";

/** The side of a tile's canvas. */
const TILE = 256;

interface Props {
  layer: Layer;
  /** Where the scene lies in the port. */
  place: Box;
  port: Size;
}

/** Draws the tiles that show, at the detail that shows, so the cost follows the screen's size and not the picture's. */
export function LayerTiles({ layer, place, port }: Props) {
  const { source, opacity } = layer;
  const zoom = place.width / source.width;
  const step = 2 ** Math.max(0, Math.floor(-Math.log2(zoom)));
  const side = TILE * step;
  const visible = visiblePart(source, place, port);
  const startsOf = (from: number, length: number) => {
    const first = Math.floor(from / side);
    return Array.from(
      { length: Math.ceil((from + length) / side) - first },
      (_, index) => (first + index) * side,
    );
  };
  // Neighbours round their shared edge alike, so no gap opens between them.
  const onScreen = (start: number, length: number) =>
    Math.round((start + length) * zoom) - Math.round(start * zoom);

  return (
    <div style={{ opacity, imageRendering: Number.isInteger(zoom) || zoom > 4 ? "pixelated" : "auto" }}>
      {startsOf(visible.top, visible.height).flatMap((top) =>
        startsOf(visible.left, visible.width).map((left) => {
          const [width, height] = [Math.min(side, source.width - left), Math.min(side, source.height - top)];
          const style = styleOf({
            left: place.left + onScreen(0, left),
            top: place.top + onScreen(0, top),
            width: onScreen(left, width),
            height: onScreen(top, height),
          });
          return (
            <div key={`${step} ${left} ${top}`} className="viewer-tile" style={style}>
              <Tile layer={layer} box={{ left, top, width, height }} step={step} />
            </div>
          );
        }),
      )}
    </div>
  );
}

function Tile({ layer, box, step }: { layer: Layer; box: Box; step: number }) {
  const { source, opacity: _, ...look } = layer;
  // biome-ignore lint/correctness/useExhaustiveDependencies: layers are made anew at each render, and the tile's key fixes its box and step.
  const image = useMemo(() => {
    const sampling = samplingOf(box, step);
    return new ImageData(coloursOf(layer, sampling), sampling.columns[0].length);
  }, [source, JSON.stringify(look)]);
  return <PixelCanvas image={image} />;
}
