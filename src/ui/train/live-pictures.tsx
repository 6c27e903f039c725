import "./live-pictures.css";
import { useState } from "react";
import type { BatchPreview } from "../../augment/preview";
import type { Recipe } from "../../recipe/schema";
import { stagesOf } from "../../recipe/stages";
import { baselineOf } from "../../recipe/titles";
import type { LivePreview } from "../../training/live-preview";
import type { RunPictures } from "../../worker/training-api";
import { HeatLegend, HeatMap, Outline } from "../components/heat-map";
import { PictureCanvas, PictureFrame } from "../components/picture-canvas";
import { Explanation, Term } from "../components/term";
import { Segmented, SliderField, Toggle } from "../components/toggles";
import { Wipe } from "../components/wipe";
import { formatPercent } from "../format";
import { Tile } from "./live-tile";
import { RESIDUAL_SCALE } from "./run-figures";

export function LivePictures({
  recipe,
  batch,
  preview,
  empty,
}: { recipe: Recipe; empty: string } & RunPictures) {
  return (
    <div className="live-pictures panel">
      <BatchTile batch={batch} empty={empty} />
      <ResultTile preview={preview} baseline={baselineOf(recipe)} empty={empty} />
      <Tile
        empty={empty}
        title={<Term name="Δ">Residual Δ</Term>}
        footer={<HeatLegend {...RESIDUAL_SCALE} unit="grey levels" />}
      >
        {preview && (
          <PictureFrame size={preview.residual} fit="cover">
            <HeatMap plane={preview.residual} {...RESIDUAL_SCALE} label="The error of each pixel" />
          </PictureFrame>
        )}
      </Tile>
      <UncertaintyTile
        empty={empty}
        preview={preview}
        dropout={stagesOf(recipe).some((stage) => stage.dropout)}
      />
    </div>
  );
}

function BatchTile({ batch, empty }: { batch?: BatchPreview; empty: string }) {
  return (
    <Tile
      empty={empty}
      title="Batch"
      aside={<span className="hint truncate">{batch && (batch.title ?? "Not augmented")}</span>}
      footer={<p className="hint">Inputs, with an outline where an augmentation changed a part.</p>}
    >
      {batch && (
        <div className="batch-grid">
          {[...batch.samples.entries()].map(([place, { input, mask }]) => (
            <PictureFrame key={place} size={input}>
              <PictureCanvas picture={input} label={`Training patch ${place + 1}`} />
              <Outline plane={mask} />
            </PictureFrame>
          ))}
        </div>
      )}
    </Tile>
  );
}

function ResultTile({
  preview,
  baseline,
  empty,
}: {
  preview?: LivePreview;
  empty: string;
  baseline: string;
}) {
  const [against, setAgainst] = useState<"bicubic" | "truth">("bicubic");
  const labels = { bicubic: baseline, truth: "Truth", output: "Ours" };
  const side = (shown: LivePreview, which: keyof typeof labels) => ({
    label: labels[which],
    view: (
      <PictureFrame size={shown[which]} fit="cover">
        <PictureCanvas picture={shown[which]} label={labels[which]} />
      </PictureFrame>
    ),
  });
  const options = (["bicubic", "truth"] as const).map((value) => ({ value, label: labels[value] }));
  return (
    <Tile
      empty={empty}
      title="Result"
      aside={<span className="hint truncate">{preview?.name}</span>}
      footer={<Segmented label="Compare ours with" options={options} value={against} onChange={setAgainst} />}
    >
      {preview && <Wipe left={side(preview, against)} right={side(preview, "output")} />}
    </Tile>
  );
}

function UncertaintyTile({
  preview,
  dropout,
  empty,
}: {
  preview?: LivePreview;
  empty: string;
  dropout: boolean;
}) {
  const [opacity, setOpacity] = useState(0.75);
  const [outlined, setOutlined] = useState(false);
  return (
    <Tile
      empty={empty}
      title={<Term name="EUM">Uncertainty</Term>}
      aside={
        !dropout && (
          <Explanation
            className="term hint truncate"
            title="Trained without dropout"
            text="This model never had parts switched off in training, so its map is a rougher guide than that of a model which did, such as EU-DC."
          >
            no dropout
          </Explanation>
        )
      }
      footer={
        <>
          <HeatLegend map="viridis" max={100} unit="% of the peak" />
          <SliderField label="Opacity" value={opacity} onChange={setOpacity} />
          <span className="row hint">
            <Toggle value={outlined} onChange={setOutlined}>
              Outline
            </Toggle>
            <span>
              <Term name="Hard map">hard pixels</Term>
              {preview && ` (${formatPercent(preview.uncertainty.hardShare)})`}
            </span>
          </span>
        </>
      }
    >
      {preview && (
        <PictureFrame size={preview.output} fit="cover">
          <PictureCanvas picture={preview.output} />
          <HeatMap
            plane={preview.uncertainty.eum}
            map="viridis"
            max={255}
            opacity={opacity}
            label="Uncertainty map"
          />
          {outlined && <Outline plane={preview.uncertainty.eum} threshold={preview.uncertainty.threshold} />}
        </PictureFrame>
      )}
    </Tile>
  );
}
