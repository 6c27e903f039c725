import "./model-list.css";
import { useModels } from "../../state/models";
import type { ModelKey } from "../../worker/model-source";
import { AddMenu } from "./add-menu";
import { Button } from "./button";
import { optionOf } from "./model-picker";

/** Several models, in the order that they were added. */
export function ModelList({ value, onChange }: { value: ModelKey[]; onChange(keys: ModelKey[]): void }) {
  const { models } = useModels();
  const nameOf = (key: ModelKey) =>
    models ? (models.find((model) => model.key === key)?.name ?? "A missing model") : "Loading…";
  return (
    <div className="model-list">
      <h2>Models</h2>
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
      <AddMenu
        label="Add a model"
        options={(models ?? []).filter(({ key }) => !value.includes(key)).map(optionOf)}
        onAdd={(key) => onChange([...value, key as ModelKey])}
      />
    </div>
  );
}
