import { architectureOf } from "../../models/registry";
import type { Recipe } from "../../recipe/schema";
import { editRecipe } from "../../state/train-form";
import { NumberInput } from "../components/fields";
import { Fold } from "../components/layout";
import { SchemaFields } from "../components/schema-fields";

/** These have their place higher up in the form, or are written by a run. */
const elsewhere = new Set<string>([
  "version",
  "task",
  "scale",
  "degradation",
  "sigma",
  "quality",
  "model",
  "steps",
  "hours",
  "fineTunes",
  "changes",
] satisfies (keyof Recipe)[]);

const groups = { optimizer: "Optimiser", loss: "Loss", eudc: "EU-DC" } as const;

export function AdvancedSettings({ recipe }: { recipe: Recipe }) {
  return (
    <Fold title="Advanced">
      <SchemaFields path={[]} values={recipe} shows={(key) => !elsewhere.has(key)} onChange={editRecipe} />
      <Fold title="Network">
        <NetworkSettings recipe={recipe} />
      </Fold>
      {(Object.keys(groups) as (keyof typeof groups)[]).map((group) => (
        <Fold key={group} title={groups[group]}>
          <SchemaFields
            path={[group]}
            values={recipe[group]}
            onChange={(values) => editRecipe({ [group]: values })}
          />
        </Fold>
      ))}
    </Fold>
  );
}

function NetworkSettings({ recipe: { model, modelSettings, fineTunes } }: { recipe: Recipe }) {
  const { settings, defaults } = architectureOf(model);
  return Object.entries(settings).map(([key, { label, min, max, whole }]) => (
    <NumberInput
      key={key}
      {...{ label, min, max, whole }}
      isDisabled={fineTunes !== undefined}
      value={modelSettings[key] ?? defaults[key]}
      onChange={(value = defaults[key]) => editRecipe({ modelSettings: { ...modelSettings, [key]: value } })}
    />
  ));
}
