import "./viewer.css";
import { type ReactNode, useRef, useState } from "react";
import type { Picture, Size } from "../../../image/picture";
import { formatPercent } from "../../format";
import { Button } from "../button";
import { HeatLegend, type HeatScale } from "../heat-map";
import { useSize } from "../use-size";
import { WipeHandle } from "../wipe-handle";
import { labelled } from "./labelled";
import { LayerTiles } from "./layer-tiles";
import type { Layer } from "./layers";
import { Port } from "./port";
import { flatten, inGrid, wiped } from "./snapshot";
import {
  clamp,
  type Framing,
  fittingZoom,
  placeScene,
  settle,
  shownZoom,
  stepZoom,
  styleOf,
  type View,
  visiblePart,
  wholeView,
} from "./view";

export interface Pane {
  id: string;
  title: string;
  /** Under the title, such as scores. Plain text also goes into a saved picture. */
  caption?: ReactNode;
  /** The scale of its heat map, shown in the caption's line. */
  legend?: HeatScale & { unit: string };
  layers: Layer[];
  /** Placed in a parent that covers the scene. */
  overlay?: ReactNode;
}

interface Props {
  scene: Size;
  panes: Pane[];
  /** Lays the first two panes in one port, with a slider between them. */
  wipe?: boolean;
  /** At the start of the zoom buttons' row. */
  tools?: ReactNode;
  /** Offers to save the view, and each pane of it. */
  onSave?(picture: Picture, pane?: Pane): void;
}

const GAP = 8;
const HEADING_HEIGHT = { plain: 24, captioned: 42 };

/** The number of columns that shows the scene largest, and the size of each port then. */
function arrange(count: number, scene: Size, room: Size, heading: number): Framing & { columns: number } {
  const share = (length: number, parts: number, taken = 0) =>
    Math.max(1, Math.floor(((length + GAP) / parts - GAP - taken) * devicePixelRatio));
  return Array.from({ length: count }, (_, index) => {
    const columns = index + 1;
    const rows = Math.ceil(count / columns);
    return {
      columns,
      scene,
      port: { width: share(room.width, columns), height: share(room.height, rows, heading) },
    };
  }).reduce((best, other) => (fittingZoom(other) > fittingZoom(best) ? other : best));
}

/** Pictures of one scene that zoom and pan together. It fills the height that its parent's flex column leaves. */
export function Viewer({ scene, panes, wipe, tools, onSave }: Props) {
  const stage = useRef<HTMLDivElement>(null);
  const room = useSize(stage);
  const [chosen, setChosen] = useState<View>();
  const [split, setSplit] = useState(0.5);

  const groups = wipe ? [panes.slice(0, 2)] : panes.map((pane) => [pane]);
  const heading = HEADING_HEIGHT[panes.some((pane) => pane.caption || pane.legend) ? "captioned" : "plain"];
  const framing = arrange(groups.length, scene, room, heading);
  const { port, columns } = framing;
  const resolve = (view?: View) => (view ? settle(view, framing) : wholeView(framing));
  const view = resolve(chosen);
  const place = placeScene(view, framing);
  const change = (edit: (view: View) => View | undefined) => setChosen((latest) => edit(resolve(latest)));

  const shot = { scene, part: visiblePart(scene, place, port), zoom: Math.max(1, shownZoom(view)) };
  const saveAll = () => {
    const shown = groups.flat();
    const pictures = shown.map(({ layers }) => flatten(layers, shot));
    const at = ((split * port.width - place.left) / shownZoom(view) - shot.part.left) * shot.zoom;
    const sheet = () =>
      inGrid(
        pictures.map((picture, index) => labelled(picture, shown[index])),
        columns,
      );
    const joined = wipe && pictures.length > 1;
    onSave?.(joined ? wiped(pictures, clamp(Math.round(at), 0, pictures[0].width)) : sheet());
  };

  const headingOf = (pane: Pane) => (
    <div key={pane.id} className="viewer-heading">
      <strong className="truncate">{pane.title}</strong>
      {onSave && groups.length > 1 && (
        <Button
          variant="quiet"
          aria-label={`Save ${pane.title} as PNG`}
          onPress={() => onSave(flatten(pane.layers, shot), pane)}
        >
          PNG
        </Button>
      )}
      <div className="hint">
        {pane.caption && <span className="truncate">{pane.caption}</span>}
        {pane.legend && <HeatLegend {...pane.legend} />}
      </div>
    </div>
  );
  const contentOf = ({ id, layers, overlay }: Pane, side: number) => (
    <div
      key={id}
      className="viewer-pane"
      style={side ? { clipPath: `inset(0 0 0 ${100 * split}%)` } : undefined}
    >
      {layers.map((layer, depth) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a layer is known by its depth.
        <LayerTiles key={depth} layer={layer} place={place} port={port} />
      ))}
      {overlay && (
        <div className="viewer-overlay" style={styleOf(place)}>
          {overlay}
        </div>
      )}
    </div>
  );

  return (
    <div className="viewer">
      <div className="row">
        {tools}
        <div className="row push viewer-zoom">
          <Button variant="quiet" aria-label="Zoom out" onPress={() => change((now) => stepZoom(now, "out"))}>
            −
          </Button>
          <output aria-label="Zoom">{formatPercent(shownZoom(view))}</output>
          <Button variant="quiet" aria-label="Zoom in" onPress={() => change((now) => stepZoom(now, "in"))}>
            +
          </Button>
          <Button variant="quiet" onPress={() => setChosen(undefined)}>
            Fit
          </Button>
          <Button variant="quiet" onPress={() => change((now) => ({ ...now, zoom: 1 }))}>
            1:1
          </Button>
        </div>
        {onSave && <Button onPress={saveAll}>Save as PNG</Button>}
      </div>
      <div ref={stage} className="viewer-stage">
        <div
          style={{ gap: GAP, gridTemplateColumns: `repeat(${columns}, ${port.width / devicePixelRatio}px)` }}
        >
          {room.width > 0 &&
            groups.map((group) => (
              <figure key={group[0].id}>
                <figcaption style={{ height: heading }}>{group.map(headingOf)}</figcaption>
                <Port label={group.map(({ title }) => title).join(" | ")} framing={framing} onChange={change}>
                  {group.map(contentOf)}
                  {group.length > 1 && <WipeHandle value={split} onChange={setSplit} />}
                </Port>
              </figure>
            ))}
        </div>
      </div>
    </div>
  );
}
