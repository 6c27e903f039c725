import "./fields.css";
import { type ReactNode, useId } from "react";
import { Input, Label, NumberField, Text, TextField } from "react-aria-components";

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  /** A sentence under the control. */
  hint?: ReactNode;
  isDisabled?: boolean;
}

export interface Option<Value extends string | number> {
  value: Value;
  label: string;
  group?: string;
}

const Hint = ({ children }: { children: ReactNode }) =>
  children && (
    <Text slot="description" className="hint">
      {children}
    </Text>
  );

/** The browser's own list: it is quick with long lists and at home on a phone. */
export function SelectField<Value extends string | number>(
  props: FieldProps<Value> & { options: readonly Option<Value>[] },
) {
  const { label, value, onChange, hint, isDisabled, options } = props;
  const id = useId();
  const listOf = (group?: string) =>
    options
      .filter((option) => option.group === group)
      .map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ));
  const groups = new Set(options.flatMap(({ group }) => group ?? []));
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        value={value}
        disabled={isDisabled}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={({ target }) => {
          const chosen = options.find((option) => String(option.value) === target.value);
          if (chosen) onChange(chosen.value);
        }}
      >
        {listOf()}
        {[...groups].map((group) => (
          <optgroup key={group} label={group}>
            {listOf(group)}
          </optgroup>
        ))}
      </select>
      {hint && (
        <span id={`${id}-hint`} className="hint">
          {hint}
        </span>
      )}
    </div>
  );
}

interface NumberProps extends FieldProps<number | undefined> {
  min?: number;
  max?: number;
  whole?: boolean;
  placeholder?: string;
}

/** Commits on Enter or on leaving, held to its limits. An emptied field gives undefined. */
export function NumberInput({
  label,
  value,
  onChange,
  hint,
  isDisabled,
  min,
  max,
  whole,
  placeholder,
}: NumberProps) {
  return (
    <NumberField
      className="field"
      value={value ?? Number.NaN}
      onChange={(typed) => onChange(Number.isNaN(typed) ? undefined : typed)}
      minValue={min}
      maxValue={max}
      formatOptions={{ maximumFractionDigits: whole ? 0 : 10 }}
      isDisabled={isDisabled}
      isWheelDisabled
    >
      <Label>{label}</Label>
      <Input placeholder={placeholder} />
      <Hint>{hint}</Hint>
    </NumberField>
  );
}

export function TextInput({ label, hint, ...field }: FieldProps<string> & { autoFocus?: boolean }) {
  return (
    <TextField className="field" {...field}>
      <Label>{label}</Label>
      <Input />
      <Hint>{hint}</Hint>
    </TextField>
  );
}
