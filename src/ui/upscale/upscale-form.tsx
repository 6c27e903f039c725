import { useState } from "react";
import type { OutputFormat } from "../../image/codec";
import { useModels } from "../../state/models";
import { canSkipTiles, chooseUpscaleModel, useUpscaleSettings } from "../../state/upscale-settings";
import type { Mode } from "../../worker/upscale-api";
import type { Option } from "../components/fields";
import { describeSpec, ModelPicker } from "../components/model-picker";
import { Segmented, SliderField, Toggle } from "../components/toggles";
import { formatCompact } from "../format";

const formats: (Option<OutputFormat> & { hint: string })[] = [
  { value: "png", label: "PNG", hint: "Lossless. Keeps transparency and 16 bits." },
  { value: "jpeg", label: "JPEG", hint: "Small. Transparent parts turn white." },
  { value: "webp", label: "WebP", hint: "Smaller, and keeps transparency. Lossless at 100." },
];

const change = useUpscaleSettings.setState;

export function UpscaleForm() {
  const { model, mode, format, quality } = useUpscaleSettings();
  const entry = useModels().models?.find(({ key }) => key === model);
  const toggleOf = (own: Mode) => ({
    value: mode === own,
    onChange: (on: boolean) => change({ mode: on ? own : "plain" }),
  });

  return (
    <>
      <ModelPicker
        value={model}
        onChange={(chosen) => chosen && chooseUpscaleModel(chosen)}
        hint={entry && `${describeSpec(entry.spec)}, ${formatCompact(entry.parameters)} parameters`}
      />
      <div className="field">
        <Toggle {...toggleOf("ensemble")}>Self-ensemble</Toggle>
        <span className="hint">The mean of 8 flips and turns: a little cleaner, in 8 times the time.</span>
      </div>
      <div className="field">
        <Toggle {...toggleOf("adaptive")} isDisabled={!entry || !canSkipTiles(entry)}>
          Adaptive
        </Toggle>
        <span className="hint">EU-DC models only. Easy tiles, such as sky, skip the deep branch.</span>
      </div>
      <div className="field">
        <Segmented
          label="File format"
          options={formats}
          value={format}
          onChange={(to) => change({ format: to })}
        />
        <span className="hint">{formats.find(({ value }) => value === format)?.hint}</span>
      </div>
      {format !== "png" && <QualitySlider initial={quality} />}
    </>
  );
}

/** Counts only once it is let go, since each change encodes the picture again. */
function QualitySlider({ initial }: { initial: number }) {
  const [quality, setQuality] = useState(initial);
  return (
    <SliderField
      label="Quality"
      min={1}
      max={100}
      step={1}
      format={{}}
      value={quality}
      onChange={setQuality}
      onChangeEnd={(settled) => change({ quality: settled })}
    />
  );
}
