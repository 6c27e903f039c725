import { useState } from "react";
import { architectureOf, scales } from "../../models/registry";
import { assumeSettings } from "../../state/models";
import { messageOf } from "../../state/toasts";
import type { ModelEntry } from "../../worker/model-source";
import { NumberInput, SelectField } from "../components/fields";
import { Panel } from "../components/layout";
import { Notice } from "../components/notice";

const scaleOptions = scales.map((value) => ({ value, label: `×${value}` }));

/** What import had to guess. A wrong guess still runs, so the user is shown each one. */
export function AssumedSettings({ model: { id, spec }, assumed }: { model: ModelEntry; assumed: string[] }) {
  const [error, setError] = useState<string>();
  const { settings, defaults } = architectureOf(spec.name);
  const assume = (key: string, value: number) =>
    assumeSettings(id, { [key]: value }).then(
      () => setError(undefined),
      (failure) => setError(messageOf(failure)),
    );

  return (
    <Panel title="Settings that the file does not reveal">
      <p className="muted">
        The usual values are assumed. If the pictures look wrong, use those that it was trained with.
      </p>
      <div className="model-assumed">
        {assumed.map((key) =>
          key === "scale" ? (
            <SelectField
              key={key}
              label="Scale"
              options={scaleOptions}
              value={spec.scale}
              onChange={(value) => assume(key, value)}
            />
          ) : (
            <NumberInput
              key={key}
              {...settings[key]}
              value={spec.settings[key]}
              onChange={(value) => assume(key, value ?? defaults[key])}
            />
          ),
        )}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
    </Panel>
  );
}
