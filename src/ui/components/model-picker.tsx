import type { ReactNode } from "react";
import { architectureOf } from "../../models/registry";
import type { ModelSpec } from "../../models/spec";
import { useModels } from "../../state/models";
import type { ModelEntry, ModelKey, ModelOrigin } from "../../worker/model-source";
import { type Option, SelectField } from "./fields";

export const originTitles: Record<ModelOrigin, string> = {
  bundled: "Bundled",
  stored: "Your models",
  run: "From your runs",
  best: "From your runs",
};

/** "Compact S ×2". */
export const describeSpec = ({ name, scale }: ModelSpec): string => `${architectureOf(name).title} ×${scale}`;

export const optionOf = ({ key, origin, name, spec }: ModelEntry): Required<Option<ModelKey>> => ({
  value: key,
  label: origin === "bundled" ? name : `${name} · ${describeSpec(spec)}`,
  group: originTitles[origin],
});

interface Props {
  label?: string;
  value: ModelKey | undefined;
  /** Undefined only where `none` is offered. */
  onChange(model: ModelEntry | undefined): void;
  /** Offers no model as a choice, in these words. */
  none?: string;
  hint?: ReactNode;
  isDisabled?: boolean;
}

/** Chooses among the bundled models, the stored ones and those of runs. */
export function ModelPicker({ label = "Model", value, onChange, none, ...field }: Props) {
  const { models } = useModels();
  const offered = models ?? [];
  const options: Option<string>[] = offered.map(optionOf);
  const known = offered.some(({ key }) => key === value);
  if (none || !known) options.unshift({ value: "", label: none ?? (models ? "Choose a model" : "Loading…") });

  return (
    <SelectField
      {...field}
      label={label}
      options={options}
      value={(known && value) || ""}
      onChange={(chosen) => onChange(offered.find(({ key }) => key === chosen))}
    />
  );
}
