import type { KeyboardEvent } from "react";
import type { Point } from "./view";

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The move of `length` that an arrow key asks for. It claims the key, so that the page does not scroll. */
export function arrowOf(event: KeyboardEvent, length: number): Point | undefined {
  if (!(event.key in arrows) || event.altKey) return undefined;
  event.preventDefault();
  const [x, y] = arrows[event.key];
  return { x: x * length, y: y * length };
}
