// Any settings of a recipe, added one at a time.

import { mergeChanges, parseRecipe } from "../../recipe/parse";
import type { RecipeInput } from "../../recipe/schema";
import { AddMenu } from "../components/add-menu";
import { Button } from "../components/button";
import { labelOf, SchemaFields, schemaAt } from "../components/schema-fields";

type Values = Record<string, unknown>;

const groups = {
  "": "Recipe",
  augment: "Augmentations",
  optimizer: "Optimiser",
  loss: "Loss",
  eudc: "EU-DC",
};
/** A run writes these, or a study cannot have them. */
const closed = ["version", "fineTunes", "hours", "changes"];

const settings = Object.entries(groups).flatMap(([group, title]) => {
  const path = group ? [group] : [];
  return Object.entries(schemaAt(...path).properties ?? {})
    .filter(([key, { type }]) => type !== "object" && !closed.includes(key))
    .map(([key]) => ({ path, key, value: [...path, key].join("."), label: labelOf(key), group: title }));
});

type Setting = (typeof settings)[number];

const groupIn = (recipe: Values, { path: [group] }: Setting) =>
  (group ? (recipe[group] ?? {}) : recipe) as Values;

const withGroup = (recipe: Values, { path: [group] }: Setting, values: Values) =>
  (group ? { ...recipe, [group]: values } : values) as RecipeInput;

interface Props {
  label: string;
  value: RecipeInput;
  /** What the changes are laid over. A new setting starts with its value there. */
  base?: RecipeInput;
  onChange(value: RecipeInput): void;
}

export function RecipeChanges({ label, value, base = {}, onChange }: Props) {
  const isSet = (setting: Setting) => setting.key in groupIn(value, setting);
  const add = (setting: Setting) => {
    const { key } = setting;
    const start = groupIn(mergeChanges(parseRecipe({}), base), setting)[key];
    onChange(withGroup(value, setting, { ...groupIn(value, setting), [key]: start }));
  };
  const remove = (setting: Setting) => {
    const { [setting.key]: _, ...others } = groupIn(value, setting);
    onChange(withGroup(value, setting, others));
  };
  return (
    <>
      {settings.filter(isSet).map((setting) => (
        <div key={setting.value} className="recipe-change">
          <SchemaFields
            path={setting.path}
            values={groupIn(value, setting)}
            shows={(key) => key === setting.key}
            onChange={(values) => onChange(withGroup(value, setting, values))}
          />
          <Button
            variant="quiet"
            aria-label={`Leave ${setting.label} unchanged`}
            onPress={() => remove(setting)}
          >
            ×
          </Button>
        </div>
      ))}
      <AddMenu
        label={label}
        options={settings.filter((setting) => !isSet(setting))}
        onAdd={(chosen) => settings.filter((setting) => setting.value === chosen).forEach(add)}
      />
    </>
  );
}
