import { useState } from "react";
import type { Box, Size } from "../../image/picture";
import { mapUncertainty, useUpscaleJob } from "../../state/upscale";
import type { Making, View } from "../../state/upscale-list";
import { useQuery } from "../../state/use-query";
import { HeatLegend, type HeatScale } from "../components/heat-map";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";
import { Term } from "../components/term";
import { SliderField, Toggle } from "../components/toggles";
import { type Layer, pictureLayer } from "../components/viewer/layers";
import { type Pane, Viewer } from "../components/viewer/viewer";
import { formatDuration, formatPercent } from "../format";

const eumScale: HeatScale = { map: "viridis", max: 255 };

const describeSize = ({ width, height }: Size) => `${width}×${height}`;

function describeMaking({ modelName, settings, seconds }: Making): string {
  const mode = { plain: [], ensemble: "self-ensemble", adaptive: "adaptive" }[settings.mode];
  return [modelName, mode, seconds < 1 ? "under 1 s" : formatDuration(seconds)].flat().join(" · ");
}

/** The map of the result in view. It costs several passes, so it is made on request, and waits for a batch. */
function useUncertainty({ id, input, output }: View, wanted: boolean) {
  const [done, setDone] = useState(0);
  const busy = useUpscaleJob(({ progress }) => progress !== undefined);
  // A run's model changes as it trains, and the time taken tells its results apart.
  const request =
    wanted && !busy && output
      ? { id, model: output.making.settings.model, seconds: output.making.seconds }
      : undefined;
  const { value, error, loading } = useQuery(request, ({ model }, { signal }) => {
    setDone(0);
    return mapUncertainty({ model, picture: input }, { signal, onEvent: setDone });
  });
  return { map: loading ? undefined : value, error, done: loading ? done : undefined };
}

/** Before and after, under one slider, with what the model was unsure of and which tiles it skipped. */
export function Comparison({ view }: { view: View }) {
  const { before, after, output } = view;
  const [showsMap, setShowsMap] = useState(false);
  const [showsSkipped, setShowsSkipped] = useState(false);
  const [opacity, setOpacity] = useState(0.7);
  const { map, error, done } = useUncertainty(view, showsMap);
  const { skipped, skippedShare = 0 } = output?.making ?? {};

  const panes: Pane[] = [
    { id: "before", title: "Before", caption: describeSize(before), layers: [pictureLayer(before)] },
  ];
  if (after && output) {
    const heat: Layer[] = map ? [{ kind: "heat", source: map.eum, ...eumScale, opacity }] : [];
    panes.push({
      id: "after",
      title: "After",
      caption: `${describeSize(after)} · ${describeMaking(output.making)}`,
      layers: [pictureLayer(after), ...heat],
      overlay: showsSkipped && skipped && <SkippedTiles tiles={skipped} scene={after} />,
    });
  }
  const scene = after ?? before;
  const tools = after && (
    <>
      <Toggle value={showsMap} onChange={setShowsMap}>
        Uncertainty
      </Toggle>
      {skipped && (
        <Toggle value={showsSkipped} onChange={setShowsSkipped}>
          Skipped tiles ({formatPercent(skippedShare)})
        </Toggle>
      )}
    </>
  );

  return (
    <div className="stack upscale-comparison">
      {/* The zoom carries over to another result of the same size, so that models are easy to compare. */}
      <Viewer key={describeSize(scene)} wipe scene={scene} panes={panes} tools={tools} />
      {done !== undefined && (
        <Progress
          activity="Measuring the uncertainty"
          done={done}
          total={1}
          onCancel={() => setShowsMap(false)}
        />
      )}
      {error && <Notice tone="error">{error}</Notice>}
      {map && (
        <div className="row upscale-legend">
          <Term name="EUM" />
          <HeatLegend map={eumScale.map} max={100} unit="% of this picture's highest" />
          <SliderField label="Opacity" value={opacity} onChange={setOpacity} />
          {!map.trainedWithDropout && (
            <span className="hint">This model was trained without dropout, so the map is a rough guide.</span>
          )}
        </div>
      )}
      {showsSkipped && skipped && (
        <p className="hint">The orange tiles were easy, so they skipped the model's deep branch.</p>
      )}
    </div>
  );
}

/** One path, since a large picture has thousands. */
function SkippedTiles({ tiles, scene }: { tiles: Box[]; scene: Size }) {
  const outlines = tiles.map(
    ({ left, top, width, height }) => `M${left} ${top}h${width}v${height}h${-width}z`,
  );
  return (
    <svg
      className="upscale-skipped"
      viewBox={`0 0 ${scene.width} ${scene.height}`}
      role="img"
      aria-label="Skipped tiles"
    >
      <path d={outlines.join("")} />
    </svg>
  );
}
