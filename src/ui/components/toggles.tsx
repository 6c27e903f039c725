import "./toggles.css";
import type { ReactNode } from "react";
import {
  Label,
  Radio,
  RadioGroup,
  Slider,
  SliderOutput,
  SliderThumb,
  SliderTrack,
  Switch,
} from "react-aria-components";
import type { Option } from "./fields";

interface ControlProps<Value> {
  value: Value;
  onChange(value: NoInfer<Value>): void;
  isDisabled?: boolean;
}

export function Toggle({ value, children, ...control }: ControlProps<boolean> & { children: ReactNode }) {
  return (
    <Switch className="toggle" isSelected={value} {...control}>
      <span className="toggle-track" />
      {children}
    </Switch>
  );
}

/** A choice of a few, all in view. The label is for screen readers. */
export function Segmented<Value extends string | number>(
  props: ControlProps<Value> & { label: string; options: readonly Option<Value>[] },
) {
  const { label, value, onChange, isDisabled, options } = props;
  return (
    <RadioGroup
      className="segmented"
      aria-label={label}
      orientation="horizontal"
      isDisabled={isDisabled}
      value={String(options.findIndex((option) => option.value === value))}
      onChange={(index) => onChange(options[Number(index)].value)}
    >
      {options.map((option, index) => (
        <Radio key={option.value} value={String(index)}>
          {option.label}
        </Radio>
      ))}
    </RadioGroup>
  );
}

interface SliderProps extends ControlProps<number> {
  label: string;
  min?: number;
  max?: number;
  step?: number;
  /** Unset, the value is a share and shows as a percentage. */
  format?: Intl.NumberFormatOptions;
  /** When the thumb is let go. */
  onChangeEnd?(value: number): void;
}

export function SliderField({ label, min = 0, max = 1, step = 0.01, format, ...control }: SliderProps) {
  return (
    <Slider
      className="slider"
      minValue={min}
      maxValue={max}
      step={step}
      formatOptions={format ?? { style: "percent" }}
      {...control}
    >
      <Label>{label}</Label>
      <SliderTrack className="slider-track">
        <SliderThumb className="slider-thumb" />
      </SliderTrack>
      <SliderOutput />
    </Slider>
  );
}
