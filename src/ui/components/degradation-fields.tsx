import { recipeSchema, type Task } from "../../recipe/schema";
import type { AskedDegradation } from "../../training/model-test";
import { NumberInput, SelectField } from "./fields";

const { sigma, quality } = recipeSchema.shape;

const kinds: { label: string; asked: AskedDegradation }[] = [
  { label: "As the model was trained", asked: {} },
  ...[2, 3, 4].map((scale) => ({ label: `Reduced ×${scale}`, asked: { task: "sr" as Task, scale } })),
  { label: "Gaussian noise", asked: { task: "denoise", sigma: sigma.parse(undefined) } },
  { label: "JPEG", asked: { task: "jpeg", quality: quality.parse(undefined) } },
  { label: "The dataset's same-size pairs", asked: { task: "restore" } },
];

/** What is done to a test picture before a model sees it. It need not be what the model was trained on. */
export function DegradationFields(props: {
  value: AskedDegradation;
  onChange(value: AskedDegradation): void;
}) {
  const { value, onChange } = props;
  const level = value.task === "denoise" ? "sigma" : value.task === "jpeg" ? "quality" : undefined;
  const limits = level && recipeSchema.shape[level].unwrap();
  return (
    <div className="field-row">
      <SelectField
        label="Degradation"
        options={kinds.map(({ label }, index) => ({ label, value: index }))}
        value={kinds.findIndex(({ asked }) => asked.task === value.task && asked.scale === value.scale)}
        onChange={(index) => onChange(kinds[index].asked)}
      />
      {level && (
        <NumberInput
          label={level === "sigma" ? "Noise σ" : "Quality"}
          min={limits?.minValue ?? undefined}
          max={limits?.maxValue ?? undefined}
          whole={level === "quality"}
          placeholder="As trained"
          value={value[level]}
          onChange={(typed) => onChange({ ...value, [level]: typed })}
        />
      )}
    </div>
  );
}
