// Where a viewer looks. The scene is the picture's own grid of pixels; a port is measured in screen pixels.

import type { Box, Size } from "../../../image/picture";

export interface Point {
  x: number;
  y: number;
}

/** The scene's point at the centre of the port, and the screen pixels along one of the scene's. */
export interface View extends Point {
  zoom: number;
}

export interface Framing {
  scene: Size;
  port: Size;
}

const MAX_ZOOM = 64;
const ZOOM_STEPS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, MAX_ZOOM];

export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));

/** An enlarged pixel gets a whole number of screen pixels. A view keeps the fraction, so that a slow pinch adds up. */
export const shownZoom = ({ zoom }: View): number => (zoom < 1 ? zoom : Math.round(zoom));

export const fittingZoom = ({ scene, port }: Framing): number =>
  Math.min(port.width / scene.width, port.height / scene.height);

export function wholeView(framing: Framing): View {
  const zoom = Math.min(MAX_ZOOM, fittingZoom(framing));
  const { width, height } = framing.scene;
  return { x: width / 2, y: height / 2, zoom: zoom < 1 ? zoom : Math.floor(zoom) };
}

const limitZoom = (zoom: number, framing: Framing) =>
  clamp(zoom, Math.min(1, fittingZoom(framing)), MAX_ZOOM);

/** The nearest view that leaves no more of the port empty than it must. */
export function settle(view: View, framing: Framing): View {
  const { scene, port } = framing;
  const zoom = limitZoom(view.zoom, framing);
  const centre = (at: number, length: number, room: number) => {
    const half = Math.min(length, room / shownZoom({ ...view, zoom })) / 2;
    return clamp(at, half, length - half);
  };
  return { zoom, x: centre(view.x, scene.width, port.width), y: centre(view.y, scene.height, port.height) };
}

/** Moves the scene by `shift` and enlarges it about `anchor`, both in screen pixels from the port's centre. */
export function moveView(
  view: View,
  framing: Framing,
  { factor = 1, anchor = { x: 0, y: 0 }, shift = { x: 0, y: 0 } },
): View {
  const zoom = limitZoom(view.zoom * factor, framing);
  const [before, after] = [shownZoom(view), shownZoom({ ...view, zoom })];
  const centre = (axis: "x" | "y") =>
    view[axis] + (anchor[axis] - shift[axis]) / before - anchor[axis] / after;
  return settle({ zoom, x: centre("x"), y: centre("y") }, framing);
}

export function stepZoom(view: View, direction: "in" | "out"): View {
  const now = shownZoom(view);
  const next =
    direction === "in" ? ZOOM_STEPS.find((step) => step > now) : ZOOM_STEPS.findLast((step) => step < now);
  return { ...view, zoom: next ?? now };
}

/** Where the scene lies in the port. Its corner is on a screen pixel. */
export function placeScene(view: View, { scene, port }: Framing): Box {
  const zoom = shownZoom(view);
  return {
    left: Math.round(port.width / 2 - view.x * zoom),
    top: Math.round(port.height / 2 - view.y * zoom),
    width: scene.width * zoom,
    height: scene.height * zoom,
  };
}

/** The pixels of a `grid` that show in the port, when the grid is stretched over `place`. */
export function visiblePart(grid: Size, place: Box, port: Size): Box {
  const span = (start: number, length: number, room: number, count: number) => {
    const first = clamp(Math.floor((-start * count) / length), 0, count);
    return [first, clamp(Math.ceil(((room - start) * count) / length), first, count) - first];
  };
  const [left, width] = span(place.left, place.width, port.width, grid.width);
  const [top, height] = span(place.top, place.height, port.height, grid.height);
  return { left, top, width, height };
}

/** A box of screen pixels as the style of an absolutely placed element. */
export const styleOf = ({ left, top, width, height }: Box): Box => ({
  left: left / devicePixelRatio,
  top: top / devicePixelRatio,
  width: width / devicePixelRatio,
  height: height / devicePixelRatio,
});
