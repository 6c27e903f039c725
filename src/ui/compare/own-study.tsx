import { augmentNames, describeAugment, onlyAugments, titleOf } from "../../recipe/augment-choice";
import { augmentSchema } from "../../recipe/augment-schema";
import { mergeChanges } from "../../recipe/parse";
import type { RecipeInput } from "../../recipe/schema";
import type { Study, StudyTest } from "../../recipe/study";
import { editOwnStudy } from "../../state/study-form";
import { Button } from "../components/button";
import { SelectField, TextInput } from "../components/fields";
import { Panel } from "../components/layout";
import { Choices } from "./choices";
import { MetricChoices } from "./metrics";
import { RecipeChanges } from "./recipe-changes";

type Arm = Study["arms"][number];

const augmentations = [
  { value: "none", label: "No augmentation" },
  { value: "moa", label: "MoA" },
  ...augmentNames.map((name) => ({ value: name, label: titleOf(name) })),
];

const test = (name: string, settings: Partial<StudyTest> = {}): StudyTest => ({
  name,
  input: "lr",
  ...settings,
});

function testsFor({ task = "sr" }: RecipeInput): StudyTest[] {
  const levels = {
    sr: [2, 3, 4].map((scale) => test(`×${scale} input`, { scale })),
    denoise: [10, 30, 50, 70].map((sigma) => test(`σ ${sigma}`, { sigma })),
    jpeg: [10, 20, 30].map((quality) => test(`Quality ${quality}`, { quality })),
    restore: [],
  };
  return [
    test("As trained"),
    test("HR input", { input: "hr" }),
    test("Half-HR input", { input: "half" }),
    ...levels[task],
  ];
}

export function OwnStudy({ study }: { study: Study }) {
  const { base, arms, tests, metrics, overrides } = study;
  const offered = [...new Map([...testsFor(base), ...tests].map((each) => [each.name, each])).values()];
  const editArm = (old: Arm, arm?: Arm) =>
    editOwnStudy({
      arms: arms
        .flatMap((each) => (each === old ? (arm ?? []) : each))
        .map((each) => (each.versus === old.name ? { ...each, versus: arm?.name } : each)),
    });
  const addArm = () => {
    let number = arms.length + 1;
    while (arms.some(({ name }) => name === `Arm ${number}`)) number++;
    editOwnStudy({ arms: [...arms, { name: `Arm ${number}`, changes: {} }] });
  };

  return (
    <>
      <Panel title="What every arm shares">
        <div className="compare-fields">
          <RecipeChanges label="Set more" value={base} onChange={(base) => editOwnStudy({ base })} />
          {Object.keys(overrides).length > 0 && (
            <RecipeChanges
              label="Over every arm"
              value={overrides}
              onChange={(overrides) => editOwnStudy({ overrides })}
            />
          )}
        </div>
      </Panel>
      <Panel title="Arms" actions={<Button onPress={addArm}>Add an arm</Button>}>
        <p className="hint">
          Arms with the same seed get the same first weights and patches. The first is the baseline.
        </p>
        {arms.map((arm, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as the user types.
          <fieldset key={index} className="compare-arm" aria-label={`Arm ${index + 1}`}>
            <ArmFields arm={arm} base={base} onChange={(changed) => editArm(arm, changed)} />
            <Button variant="quiet" isDisabled={arms.length === 1} onPress={() => editArm(arm)}>
              Remove
            </Button>
          </fieldset>
        ))}
      </Panel>
      <Panel title="Scoring">
        <Choices
          label="Inputs"
          options={offered.map(({ name }) => ({ value: name, label: name }))}
          value={tests.map(({ name }) => name)}
          onChange={(names) => editOwnStudy({ tests: offered.filter(({ name }) => names.includes(name)) })}
        />
        <MetricChoices value={metrics} onChange={(metrics) => editOwnStudy({ metrics })} />
      </Panel>
    </>
  );
}

function ArmFields({ arm, base, onChange }: { arm: Arm; base: RecipeInput; onChange(arm: Arm): void }) {
  const current = describeAugment(augmentSchema.parse(mergeChanges(base, arm.changes).augment ?? {}));
  const listed = augmentations.find(({ label }) => label === current);
  const chooseAugmentation = (name: string) => {
    const changes = mergeChanges(arm.changes, { augment: onlyAugments([name]) });
    // A name that the user has not written follows the choice.
    const follows = arm.name === current || /^Arm \d+$/.test(arm.name);
    const { label = arm.name } = augmentations.find(({ value }) => follows && value === name) ?? {};
    onChange({ ...arm, name: label, changes });
  };
  return (
    <div className="compare-fields">
      <TextInput label="Name" value={arm.name} onChange={(name) => onChange({ ...arm, name })} />
      <SelectField
        label="Augmentation"
        options={listed ? augmentations : [{ value: "", label: current }, ...augmentations]}
        value={listed?.value ?? ""}
        onChange={chooseAugmentation}
      />
      <RecipeChanges
        label="Also differs in"
        value={arm.changes}
        base={base}
        onChange={(changes) => onChange({ ...arm, changes })}
      />
    </div>
  );
}
