import type { Option } from "../components/fields";
import { Toggle } from "../components/toggles";

interface Props<Value extends string> {
  label: string;
  options: readonly Option<Value>[];
  value: readonly Value[];
  onChange(value: Value[]): void;
}

/** One or more of the options, in their order. The last one cannot be switched off. */
export function Choices<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const flip = (flipped: Value) => {
    const chosen = options
      .map((option) => option.value)
      .filter((each) => value.includes(each) !== (each === flipped));
    if (chosen.length > 0) onChange(chosen);
  };
  return (
    <fieldset className="choices">
      <legend>{label}</legend>
      {options.map((option) => (
        <Toggle key={option.value} value={value.includes(option.value)} onChange={() => flip(option.value)}>
          {option.label}
        </Toggle>
      ))}
    </fieldset>
  );
}
