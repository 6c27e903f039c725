// Form controls made from the recipe's schema, so that limits and help texts are written once.

import { useState } from "react";
import { z } from "zod";
import { recipeSchema } from "../../recipe/schema";
import { protocolTitles, taskTitles } from "../../recipe/titles";
import { NumberInput, SelectField, TextInput } from "./fields";
import { Toggle } from "./toggles";

export interface SettingSchema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  properties?: Record<string, SettingSchema>;
}

const root = z.toJSONSchema(recipeSchema) as SettingSchema;

export const schemaAt = (...path: string[]): SettingSchema =>
  path.reduce((schema, key) => schema.properties?.[key] ?? {}, root);

const labels: Record<string, string> = { ema: "EMA", beta1: "β₁", beta2: "β₂", sigma: "Noise σ", alpha: "α" };

const choiceTitles: Record<string, string> = {
  ...taskTitles,
  ...protocolTitles,
  lr: "LR, as it is",
  vgg19: "VGG19",
  squeeze: "SqueezeNet",
};

/** `muonRate` → "Muon rate". */
export const labelOf = (key: string) =>
  labels[key] ??
  key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

interface Props<Values> {
  /** Where `values` sits in a recipe. */
  path: string[];
  values: Values;
  /** Picks the settings to show. Groups of settings are always left out. */
  shows?(key: string): boolean;
  onChange(values: Values): void;
}

export function SchemaFields<Values extends object>({ path, values, shows, onChange }: Props<Values>) {
  return Object.entries(schemaAt(...path).properties ?? {})
    .filter(([key, { type }]) => type !== "object" && (shows?.(key) ?? true))
    .map(([key, schema]) => (
      <SchemaField
        key={key}
        label={labelOf(key)}
        hint={schema.description}
        schema={schema}
        value={values[key as keyof Values]}
        onChange={(value) => onChange({ ...values, [key]: value })}
      />
    ));
}

interface FieldProps {
  label: string;
  hint?: string;
  schema: SettingSchema;
  value: unknown;
  onChange(value: unknown): void;
}

function SchemaField({ schema, value, onChange, ...words }: FieldProps) {
  if (schema.enum) {
    const options = schema.enum.map((name) => ({ value: name, label: choiceTitles[name] ?? name }));
    return <SelectField {...words} options={options} value={value as string} onChange={onChange} />;
  }
  if (schema.type === "boolean") {
    return (
      <div className="field">
        <Toggle value={value as boolean} onChange={onChange}>
          {words.label}
        </Toggle>
        <span className="hint">{words.hint}</span>
      </div>
    );
  }
  if (schema.type === "array")
    return <NumberList {...words} values={value as number[]} onChange={onChange} />;
  return (
    <NumberInput
      {...words}
      min={schema.minimum}
      max={schema.maximum}
      whole={schema.type === "integer"}
      placeholder="Unset"
      value={value as number | undefined}
      onChange={(typed) => onChange(typed ?? schema.default)}
    />
  );
}

const numbersIn = (text: string) => text.match(/[^\s,]+/g)?.map(Number) ?? [];

function NumberList({
  values,
  onChange,
  ...words
}: Pick<FieldProps, "label" | "hint" | "onChange"> & { values: number[] }) {
  // The text stays as typed for as long as it stands for these values, so a trailing comma survives.
  const [typed, setTyped] = useState("");
  return (
    <TextInput
      {...words}
      value={numbersIn(typed).join() === values.join() ? typed : values.join(", ")}
      onChange={(text) => {
        setTyped(text);
        onChange(numbersIn(text));
      }}
    />
  );
}
