import { useEffect } from "react";
import { architectureOf, modelNames, scales } from "../../models/registry";
import { type Preset, type PresetName, presetNames, presets } from "../../recipe/presets";
import { type Recipe, tasks } from "../../recipe/schema";
import { taskTitles } from "../../recipe/titles";
import type { ListedDataset } from "../../state/datasets";
import { useModels } from "../../state/models";
import {
  chooseDataset,
  choosePreset,
  chooseStartingModel,
  chooseTask,
  editRecipe,
  useTrainForm,
} from "../../state/train-form";
import { Button } from "../components/button";
import { NumberInput, type Option, SelectField } from "../components/fields";
import { ModelPicker } from "../components/model-picker";
import { Notice } from "../components/notice";
import { SchemaFields, schemaAt } from "../components/schema-fields";
import { countOf } from "../format";

const taskOptions = tasks.map((value) => ({ value, label: taskTitles[value] }));
const scaleOptions = scales.filter((scale) => scale > 1).map((value) => ({ value, label: `×${value}` }));
const networkOptions = modelNames.map((value) => ({ value, label: architectureOf(value).title }));
const presetOptions = presetNames.map((value) => ({
  value,
  label: presets[value].title,
  group: presets[value].group,
}));
const degradationOptions: Option<Recipe["degradation"]>[] = [
  { value: "bicubic", label: "Your LR files, or bicubic" },
  { value: "realistic", label: "Real-world: blur, resize, noise, JPEG" },
];
const unitOptions: Option<"steps" | "hours">[] = [
  { value: "steps", label: "Steps" },
  { value: "hours", label: "Hours" },
];

/** The settings that most runs need. */
export function RunForm({ datasets }: { datasets: ListedDataset[] }) {
  const { recipe, preset, modelKey } = useTrainForm();
  const isDeleted = useModels().models?.every(({ key }) => key !== modelKey) && modelKey !== undefined;
  useEffect(() => {
    if (isDeleted) useTrainForm.setState({ modelKey: undefined });
  }, [isDeleted]);
  return (
    <>
      <DataFields datasets={datasets} />
      <PresetField preset={preset} />
      <TaskFields recipe={recipe} />
      <div className="field-row">
        <SelectField
          label="Network"
          options={networkOptions}
          value={recipe.model}
          isDisabled={modelKey !== undefined}
          onChange={(model) => editRecipe({ model, modelSettings: {} })}
        />
        <ModelPicker label="Start from" none="Nothing" value={modelKey} onChange={chooseStartingModel} />
      </div>
      {recipe.fineTunes !== undefined && !modelKey && (
        <Notice tone="warning" actions={<Button onPress={() => chooseStartingModel()}>Start afresh</Button>}>
          This recipe fine-tunes "{recipe.fineTunes}". Choose that model under "Start from".
        </Notice>
      )}
      <LengthFields recipe={recipe} />
      {(recipe.changes.length > 0 || recipe.finish) && (
        <Notice
          actions={<Button onPress={() => editRecipe({ changes: [], finish: undefined })}>Forget</Button>}
        >
          This recipe replays {countOf(recipe.changes.length + (recipe.finish ? 1 : 0), "change")} made during
          an earlier run.
        </Notice>
      )}
    </>
  );
}

function DataFields({ datasets }: { datasets: ListedDataset[] }) {
  const { datasetId = "", validationId = "" } = useTrainForm();
  const options = datasets.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <div className="field-row">
      <SelectField
        label="Dataset"
        options={options}
        value={datasetId}
        onChange={(chosen) => datasets.filter(({ id }) => id === chosen).forEach(chooseDataset)}
      />
      <SelectField
        label="Validate on"
        options={[
          { value: "", label: "Its own split" },
          ...options.filter(({ value }) => value !== datasetId),
          { value: "none", label: "Nothing" },
        ]}
        value={validationId}
        onChange={(chosen) => useTrainForm.setState({ validationId: chosen || undefined })}
      />
    </div>
  );
}

function PresetField({ preset }: { preset?: PresetName }) {
  const chosen: Preset | undefined = preset && presets[preset];
  return (
    <SelectField<PresetName | "">
      label="Preset"
      options={preset ? presetOptions : [{ value: "", label: "Your own recipe" }, ...presetOptions]}
      value={preset ?? ""}
      hint={chosen && `${chosen.description}${chosen.dataset ? ` The paper's data: ${chosen.dataset}.` : ""}`}
      onChange={(name) => name && choosePreset(name)}
    />
  );
}

function TaskFields({ recipe }: { recipe: Recipe }) {
  const { task, scale, degradation } = recipe;
  const level = { sr: undefined, denoise: "sigma", jpeg: "quality", restore: undefined }[task];
  return (
    <>
      <div className="field-row task-row">
        <SelectField label="Task" options={taskOptions} value={task} onChange={chooseTask} />
        {task === "sr" && (
          <SelectField
            label="Scale"
            options={scaleOptions}
            value={scale}
            onChange={(scale) => editRecipe({ scale })}
          />
        )}
      </div>
      {level ? (
        <SchemaFields path={[]} values={recipe} shows={(key) => key === level} onChange={editRecipe} />
      ) : (
        <SelectField
          label="Inputs"
          options={degradationOptions}
          value={degradation}
          onChange={(degradation) => editRecipe({ degradation })}
        />
      )}
    </>
  );
}

const OVERNIGHT_HOURS = 8;

function LengthFields({ recipe: { steps, hours } }: { recipe: Recipe }) {
  const unit = hours === undefined ? "steps" : "hours";
  const { minimum, maximum } = schemaAt(unit);
  return (
    <div className="field-row">
      <NumberInput
        label="Length"
        min={minimum}
        max={maximum}
        whole={unit === "steps"}
        value={hours ?? steps}
        onChange={(length) => length !== undefined && editRecipe({ [unit]: length })}
      />
      <SelectField
        label="Counted in"
        options={unitOptions}
        value={unit}
        onChange={(chosen) => editRecipe({ hours: chosen === "hours" ? OVERNIGHT_HOURS : undefined })}
      />
    </div>
  );
}
