import { datasetsWorker, useDatasetList } from "../../state/datasets";
import { changeInspect, chooseDataset, chooseSource, useInspect } from "../../state/inspect";
import { useModels } from "../../state/models";
import { showFailure } from "../../state/toasts";
import { useQuery } from "../../state/use-query";
import type { PickedFile } from "../../worker/task";
import { DegradationFields } from "../components/degradation-fields";
import { NumberInput, SelectField } from "../components/fields";
import { FileButton } from "../components/file-button";
import { ModelList } from "../components/model-list";
import { Term } from "../components/term";
import { Segmented, SliderField, Toggle } from "../components/toggles";

const modes = [
  { value: "models", label: "Models" },
  { value: "cutblur", label: "CutBlur" },
  { value: "uncertainty", label: "Uncertainty" },
] as const;

const parts = [
  { value: 0, label: "The whole picture" },
  ...[120, 240, 480, 960].map((side) => ({ value: side, label: `The most detailed ${side}×${side}` })),
];

const sharpSides = [
  { value: "inside", label: "HR inside the box" },
  { value: "outside", label: "LR inside the box" },
] as const;

const fileRoles = [
  { value: "truth", label: "It is the truth" },
  { value: "input", label: "It is the input" },
] as const;

export function InspectSidebar({ onPick }: { onPick(files: PickedFile[]): void }) {
  const { mode, source, degradation, side, models, hrInput, sharp, errorMax } = useInspect();
  const hasTruth = !(source && "file" in source) || source.isTruth;
  return (
    <>
      <Segmented label="Question" options={modes} value={mode} onChange={(mode) => changeInspect({ mode })} />
      <PictureFields onPick={onPick} />
      <SelectField
        label="Part"
        options={parts}
        value={side ?? 0}
        onChange={(chosen) => changeInspect({ side: chosen || undefined, box: undefined })}
      />
      <DegradationFields value={degradation} onChange={(degradation) => changeInspect({ degradation })} />
      <ModelList value={models} onChange={(models) => changeInspect({ models, mapped: undefined })} />
      {mode === "models" && hasTruth && (
        <Toggle value={hrInput} onChange={(hrInput) => changeInspect({ hrInput })}>
          Give the models the HR picture
        </Toggle>
      )}
      {mode === "cutblur" && (
        <>
          <Segmented
            label="Mix"
            options={sharpSides}
            value={sharp}
            onChange={(sharp) => changeInspect({ sharp })}
          />
          <p className="hint">
            Drag the box, or its corner. A model trained with CutBlur leaves the <Term name="HR" /> part
            alone; others damage it.
          </p>
        </>
      )}
      {mode === "uncertainty" && <UncertaintyFields />}
      <SliderField
        label="Top of the Δ scale"
        min={1}
        max={100}
        step={1}
        format={{}}
        value={errorMax}
        onChange={(errorMax) => changeInspect({ errorMax })}
      />
    </>
  );
}

function PictureFields({ onPick }: { onPick(files: PickedFile[]): void }) {
  const source = useInspect((settings) => settings.source);
  const datasets = useDatasetList() ?? [];
  const stored = source && "path" in source ? source : undefined;
  const dropped = source && "file" in source ? source : undefined;
  const { value: dataset } = useQuery(stored && { id: stored.datasetId }, datasetsWorker.describe);
  const unlisted = stored ? [] : [{ value: "", label: dropped?.file.name ?? "Choose a dataset" }];
  return (
    <>
      <div className="inspect-source">
        <SelectField
          label="Picture from"
          options={[
            ...unlisted,
            ...datasets.map(({ id, name }) => ({ value: id, label: name, group: "Datasets" })),
          ]}
          value={stored?.datasetId ?? ""}
          onChange={(id) => chooseDataset(id).catch(showFailure)}
        />
        <FileButton pick="file" accept={["image/*"]} onPick={onPick}>
          Open…
        </FileButton>
      </div>
      {stored && (
        <SelectField
          label="Picture"
          options={(["validation", "train"] as const).flatMap((wanted) =>
            (dataset?.items ?? [])
              .filter(({ split }) => split === wanted)
              .map(({ hr, name }) => ({
                value: hr,
                label: name,
                group: wanted === "train" ? "Training" : "Validation",
              })),
          )}
          value={stored.path}
          onChange={(path) => chooseSource({ ...stored, path })}
        />
      )}
      {dropped && (
        <Segmented
          label="The picture's role"
          options={fileRoles}
          value={dropped.isTruth ? "truth" : "input"}
          onChange={(role) => chooseSource({ ...dropped, isTruth: role === "truth" })}
        />
      )}
    </>
  );
}

function UncertaintyFields() {
  const { models: keys, mapped = keys[0], passes } = useInspect();
  const { models = [] } = useModels();
  const options = models
    .filter(({ key }) => keys.includes(key))
    .map(({ key, name }) => ({ value: key, label: name }));
  return (
    <div className="field-row">
      {keys.length > 1 && (
        <SelectField
          label="Map of"
          options={options}
          value={mapped}
          onChange={(mapped) => changeInspect({ mapped })}
        />
      )}
      <NumberInput
        label="Passes"
        whole
        min={2}
        max={200}
        value={passes}
        onChange={(typed) => changeInspect({ passes: typed ?? useInspect.getInitialState().passes })}
      />
    </div>
  );
}
