import "./model-list.css";
import { useModels } from "../../state/models";
import type { ModelKey } from "../../worker/model-source";
import { Button } from "./button";
import { ModelPicker } from "./model-picker";

/** Several models, in the order that they were added. */
export function ModelList({ value, onChange }: { value: ModelKey[]; onChange(keys: ModelKey[]): void }) {
  const { models } = useModels();
  const nameOf = (key: ModelKey) =>
    models ? (models.find((model) => model.key === key)?.name ?? "A missing model") : "Loading…";
  return (
    <div className="model-list">
      <ModelPicker
        label="Models"
        none="Add a model…"
        value={undefined}
        only={({ key }) => !value.includes(key)}
        onChange={(model) => model && onChange([...value, model.key])}
      />
      <ul>
        {value.map((key) => (
          <li key={key}>
            <span className="truncate">{nameOf(key)}</span>
            <Button
              variant="quiet"
              aria-label={`Remove ${nameOf(key)}`}
              onPress={() => onChange(value.filter((other) => other !== key))}
            >
              ×
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
