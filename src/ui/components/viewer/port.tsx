import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
} from "react";
import { arrowOf } from "./arrow-keys";
import { type Framing, moveView, type Point, stepZoom, styleOf, type View } from "./view";

interface Props {
  label: string;
  framing: Framing;
  /** Undefined shows the whole scene. */
  onChange(change: (view: View) => View | undefined): void;
  children: ReactNode;
}

const KEY_SHIFT = 64;
/** About one and a half times for a notch of a mouse's wheel. A touchpad's pinch sends much smaller steps. */
const WHEEL_RATE = { scroll: 0.0042, pinch: 0.012 };
const LINE_PIXELS = 32;

const zoomKeys: Record<string, (view: View) => View | undefined> = {
  "+": (view) => stepZoom(view, "in"),
  "=": (view) => stepZoom(view, "in"),
  "-": (view) => stepZoom(view, "out"),
  "0": () => undefined,
  "1": (view) => ({ ...view, zoom: 1 }),
};

function fromCentre(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    x: (clientX - left - width / 2) * devicePixelRatio,
    y: (clientY - top - height / 2) * devicePixelRatio,
  };
}

/** The middle of the first two fingers, and how far apart they are. One pointer counts as both. */
function gripOf(pointers: Map<number, Point>) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

/** A window on the scene, which turns the wheel, drags, pinches and keys into changes of the view. */
export function Port({ label, framing, onChange, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const pointers = useRef(new Map<number, Point>()).current;
  const move = (gesture: Parameters<typeof moveView>[2]) =>
    onChange((view) => moveView(view, framing, gesture));

  const turnWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    const factor = Math.exp(-pixels * WHEEL_RATE[event.ctrlKey ? "pinch" : "scroll"]);
    move({ factor, anchor: fromCentre(event.currentTarget as Element, event) });
  });
  // React's own wheel listener is passive, and could not keep the page from scrolling.
  useEffect(() => {
    const listening = new AbortController();
    element.current?.addEventListener("wheel", turnWheel, { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);

  const press = (event: PointerEvent) => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, fromCentre(event.currentTarget, event));
  };
  const drag = (event: PointerEvent) => {
    if (!pointers.has(event.pointerId)) return;
    const before = gripOf(pointers);
    pointers.set(event.pointerId, fromCentre(event.currentTarget, event));
    const after = gripOf(pointers);
    const shift = { x: after.x - before.x, y: after.y - before.y };
    move({ factor: after.spread / before.spread, anchor: after, shift });
  };
  const pressKey = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    const shift = arrowOf(event, -KEY_SHIFT * devicePixelRatio);
    if (shift) move({ shift });
    else if (event.key in zoomKeys) onChange(zoomKeys[event.key]);
  };

  return (
    <div
      ref={element}
      className="viewer-port"
      style={styleOf({ left: 0, top: 0, ...framing.port })}
      role="application"
      aria-roledescription="picture viewer"
      aria-label={label}
      aria-description="The arrow keys pan, plus and minus zoom, 0 shows it all and 1 shows its own size."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={drag}
      onLostPointerCapture={(event) => pointers.delete(event.pointerId)}
      onKeyDown={pressKey}
    >
      {children}
    </div>
  );
}
