import "./augment-controls.css";
import { useState } from "react";
import { Button } from "react-aria-components";
import { type AugmentName, titleOf } from "../../recipe/augment-choice";
import { type Augment, controlNames, methodNames, moaNames } from "../../recipe/augment-schema";
import { SchemaFields, schemaAt } from "../components/schema-fields";
import { Explanation, Term } from "../components/term";
import { SliderField, Toggle } from "../components/toggles";
import { formatPercent } from "../format";

interface Props {
  augment: Augment;
  hint?: string;
  onChange(augment: Augment): void;
  /** The user has turned this one on, or opened it. */
  onFocus?(name: AugmentName): void;
}

export function AugmentControls({ augment, hint, onChange, onFocus }: Props) {
  const { probability, methods, controls } = augment;
  // A run logs every change, so the slider reports only when it is let go.
  const [dragged, setDragged] = useState<number>();
  const totalWeight = Object.values(methods).reduce(
    (sum, { enabled, weight }) => sum + (enabled ? weight : 0),
    0,
  );
  const setMoa = (enabled: boolean) => {
    const switched = Object.fromEntries(moaNames.map((name) => [name, { ...methods[name], enabled }]));
    onChange({ ...augment, methods: { ...methods, ...switched } });
  };

  return (
    <section className="augment-controls" aria-label="Augmentations">
      <header className="row">
        <h2>Augmentations</h2>
        <span className="row push">
          <Term name="MoA" />
          <Toggle value={moaNames.every((name) => methods[name].enabled)} onChange={setMoa}>
            all seven
          </Toggle>
        </span>
      </header>
      {hint && <p className="hint">{hint}</p>}
      <SliderField
        label="Share of batches"
        step={0.05}
        value={dragged ?? probability}
        onChange={setDragged}
        onChangeEnd={(value) => {
          setDragged(undefined);
          onChange({ ...augment, probability: value });
        }}
      />
      {methodNames.map((name) => (
        <AugmentRow
          key={name}
          {...{ name, onFocus }}
          group="methods"
          values={methods[name]}
          share={((dragged ?? probability) * methods[name].weight) / totalWeight}
          onChange={(values) => onChange({ ...augment, methods: { ...methods, [name]: values } })}
        />
      ))}
      <h3 className="hint">
        <Explanation
          title="Controls"
          text="What the CutBlur paper compares its methods with. They are here to repeat its experiments, not to make a better model."
        >
          The paper's controls
        </Explanation>
      </h3>
      {controlNames.map((name) => (
        <AugmentRow
          key={name}
          {...{ name, onFocus }}
          group="controls"
          values={controls[name]}
          onChange={(values) => onChange({ ...augment, controls: { ...controls, [name]: values } })}
        />
      ))}
    </section>
  );
}

interface RowProps extends Pick<Props, "onFocus"> {
  name: AugmentName;
  group: "methods" | "controls";
  values: { enabled: boolean };
  /** Of all batches. */
  share?: number;
  onChange(values: { enabled: boolean }): void;
}

function AugmentRow({ name, group, values, share, onChange, onFocus }: RowProps) {
  const [open, setOpen] = useState(false);
  const path = ["augment", group, name];
  const toggle = (enabled: boolean) => {
    onChange({ ...values, enabled });
    if (enabled) onFocus?.(name);
  };
  const unfold = () => {
    setOpen(!open);
    if (!open) onFocus?.(name);
  };
  return (
    <div>
      <div className="augment-row">
        <Toggle value={values.enabled} onChange={toggle}>
          {titleOf(name)}
        </Toggle>
        <span className="muted">{values.enabled && share !== undefined && formatPercent(share)}</span>
        <Button
          aria-label={`About ${titleOf(name)}, and its settings`}
          aria-expanded={open}
          onPress={unfold}
        />
      </div>
      {open && (
        <div className="augment-settings stack">
          <p>{schemaAt(...path).description}</p>
          <SchemaFields path={path} values={values} shows={(key) => key !== "enabled"} onChange={onChange} />
        </div>
      )}
    </div>
  );
}
