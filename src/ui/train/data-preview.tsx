import "./data-preview.css";
import { useState } from "react";
import { type AugmentName, augmentNames, titleOf } from "../../recipe/augment-choice";
import { runsWorker } from "../../state/runs";
import { useQuery } from "../../state/use-query";
import type { RunPlan } from "../../worker/runs-api";
import { Button } from "../components/button";
import { SelectField } from "../components/fields";
import { HeatMap } from "../components/heat-map";
import { Panel } from "../components/layout";
import { Notice } from "../components/notice";
import { PictureCanvas, PictureFrame } from "../components/picture-canvas";
import { Progress } from "../components/progress";
import { schemaAt } from "../components/schema-fields";

const options = [
  { value: "none" as const, label: "No augmentation" },
  ...augmentNames.map((name) => ({ value: name, label: titleOf(name) })),
];

const sentenceOf = (name: AugmentName) =>
  schemaAt("augment", "methods", name).description ?? schemaAt("augment", "controls", name).description;

interface Props {
  /** Undefined while the settings are in conflict. */
  plan?: RunPlan;
  augmentation?: AugmentName;
  onAugmentation(name?: AugmentName): void;
}

/** Patches of the user's own pictures, as the network would get them. */
export function DataPreview({ plan, augmentation, onAugmentation }: Props) {
  const [draw, setDraw] = useState(0);
  const { value, error, loading } = useQuery(
    plan && { ...plan, augmentation, draw },
    runsWorker.previewPatches,
    150,
  );
  return (
    <Panel
      className="data-preview"
      title="What the network will see"
      actions={
        <>
          <SelectField
            label="Preview"
            options={options}
            value={augmentation ?? "none"}
            onChange={(name) => onAugmentation(name === "none" ? undefined : name)}
          />
          <Button onPress={() => setDraw(draw + 1)}>Other patches</Button>
        </>
      }
    >
      <p className="muted">
        {augmentation
          ? sentenceOf(augmentation)
          : "The network is given each input, and learns to produce its target."}
      </p>
      {error && <Notice tone="warning">{error}</Notice>}
      {loading && !value && <Progress activity="Cutting patches from your pictures" />}
      <div className="data-preview-samples" aria-busy={loading}>
        {[...(value?.samples.entries() ?? [])].map(([place, { input, mask, target }]) => (
          <div key={place}>
            <figure>
              <PictureFrame size={input}>
                <PictureCanvas picture={input} label={`Input ${place + 1}`} />
              </PictureFrame>
              <figcaption className="hint">Input</figcaption>
            </figure>
            {value?.title && (
              <figure>
                <PictureFrame size={mask}>
                  <HeatMap plane={mask} map="inferno" max={1} label={`Mask ${place + 1}`} />
                </PictureFrame>
                <figcaption className="hint">Mask (light: changed)</figcaption>
              </figure>
            )}
            <figure>
              <PictureFrame size={target}>
                <PictureCanvas picture={target} label={`Target ${place + 1}`} />
              </PictureFrame>
              <figcaption className="hint">Target</figcaption>
            </figure>
          </div>
        ))}
      </div>
    </Panel>
  );
}
