import "./movable-box.css";
import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import type { Box, Size } from "../../../image/picture";
import { arrowOf } from "./arrow-keys";
import { clamp, type Point } from "./view";

interface Props {
  label: string;
  /** The picture that the positioned parent shows. */
  within: Size;
  box: Box;
  onChange(box: Box): void;
  resizable?: boolean;
}

const SHORTEST_SIDE = 8;
const KEY_STEPS_ACROSS = 32;

/** A box on a picture, moved by dragging or by the arrow keys, and resized by its corner or with Shift. */
export function MovableBox({ label, within, box, onChange, resizable }: Props) {
  const grab = useRef<{ from: Point; box: Box; resizes: boolean }>(null);

  const change = (from: Box, { x, y }: Point, resizes: boolean) => {
    const { left, top, width, height } = from;
    onChange(
      resizes
        ? {
            ...from,
            width: clamp(Math.round(width + x), SHORTEST_SIDE, within.width - left),
            height: clamp(Math.round(height + y), SHORTEST_SIDE, within.height - top),
          }
        : {
            ...from,
            left: clamp(Math.round(left + x), 0, within.width - width),
            top: clamp(Math.round(top + y), 0, within.height - height),
          },
    );
  };
  const press = (event: PointerEvent) => {
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    const resizes = event.target !== event.currentTarget;
    grab.current = { from: { x: event.clientX, y: event.clientY }, box, resizes };
  };
  const drag = ({ clientX, clientY, currentTarget }: PointerEvent) => {
    if (!grab.current) return;
    const { from, box: start, resizes } = grab.current;
    const ratio = within.width / (currentTarget.parentElement as HTMLElement).getBoundingClientRect().width;
    change(start, { x: (clientX - from.x) * ratio, y: (clientY - from.y) * ratio }, resizes);
  };
  const pressKey = (event: KeyboardEvent) => {
    const shift = arrowOf(event, Math.ceil(within.width / KEY_STEPS_ACROSS));
    if (shift) change(box, shift, Boolean(resizable) && event.shiftKey);
  };

  const percent = (length: number, whole: number) => `${(100 * length) / whole}%`;
  return (
    <div
      className="movable-box"
      style={{
        left: percent(box.left, within.width),
        top: percent(box.top, within.height),
        width: percent(box.width, within.width),
        height: percent(box.height, within.height),
      }}
      role="application"
      aria-label={`${label}: ${box.width}×${box.height} at ${box.left}, ${box.top}`}
      aria-description={`The arrow keys move it${resizable ? ", and resize it with Shift" : ""}.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={drag}
      onLostPointerCapture={() => {
        grab.current = null;
      }}
      onKeyDown={pressKey}
    >
      {resizable && <span />}
    </div>
  );
}
