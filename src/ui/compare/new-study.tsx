import { useMemo, useState } from "react";
import { jobsOf, type Study } from "../../recipe/study";
import { studyPresets } from "../../recipe/study-presets";
import { useMissingAddOns } from "../../state/add-ons";
import type { ListedDataset } from "../../state/datasets";
import { saveFile } from "../../state/save-file";
import { editOwnStudy, fillStudyForm, presetNameOf, studyOf, useStudyForm } from "../../state/study-form";
import { startStudy, studiesWorker, studyRunner, useStudies } from "../../state/study-queue";
import { showFailure } from "../../state/toasts";
import { useQuery } from "../../state/use-query";
import type { DataIds } from "../../storage/runs";
import { AddOnPrompt } from "../components/add-on-prompt";
import { Button } from "../components/button";
import { NumberInput, SelectField, TextInput } from "../components/fields";
import { Facts, Panel } from "../components/layout";
import { Notice } from "../components/notice";
import { Segmented } from "../components/toggles";
import { formatCount, formatDuration } from "../format";
import { metrics } from "./metrics";
import { OwnStudy } from "./own-study";
import { RecipeChanges } from "./recipe-changes";

const TYPING_MILLISECONDS = 200;

const experiments = Object.entries(studyPresets)
  .filter(([name]) => `${name}-small` in studyPresets)
  .map(([value, { title }]) => ({
    value,
    label: title,
    group: value.startsWith("eudc") ? "EU-DC paper" : "CutBlur paper",
  }));

const sizes = [
  { value: "small", label: "Small" },
  { value: "paper", label: "The paper's size" },
] as const;

const edit = useStudyForm.setState;

export function NewStudy({ datasets }: { datasets: ListedDataset[] }) {
  const form = useStudyForm();
  const { study, conflict } = useMemo(() => studyOf(form), [form]);
  const preset = presetNameOf(form);
  const options = datasets.map(({ id, name }) => ({ value: id, label: name }));
  const known = (id?: string) => datasets.find((dataset) => dataset.id === id)?.id;
  const [largest] = datasets.toSorted((a, b) => b.counts.train - a.counts.train);
  const datasetId = known(form.datasetId) ?? largest.id;
  const validationId = form.validationId === datasetId ? undefined : known(form.validationId);

  return (
    <>
      <Panel title="New study">
        <div className="compare-fields">
          <div className="compare-wide">
            <SelectField
              label="Study"
              options={[{ value: "", label: "Your own arms" }, ...experiments]}
              value={form.experiment ?? ""}
              onChange={(chosen) => edit({ experiment: chosen || undefined, overrides: {} })}
            />
          </div>
          <SelectField
            label="Train on"
            options={options}
            value={datasetId}
            onChange={(datasetId) => edit({ datasetId })}
          />
          <SelectField
            label="Score on"
            options={[
              { value: "", label: "Its own split" },
              ...options.filter(({ value }) => value !== datasetId),
            ]}
            value={validationId ?? ""}
            onChange={(chosen) => edit({ validationId: chosen || undefined })}
          />
          <NumberInput
            label="Seeds"
            whole
            min={1}
            max={100}
            value={form.seeds}
            hint={form.seeds < 2 && "An interval needs two or more."}
            onChange={(typed) => edit({ seeds: typed ?? form.seeds })}
          />
          {!preset && (
            <div className="compare-wide">
              <TextInput label="Title" value={form.own.title} onChange={(title) => editOwnStudy({ title })} />
            </div>
          )}
        </div>
      </Panel>
      {preset ? <ReadyMade name={preset} study={study} /> : <OwnStudy study={form.own} />}
      <Launch study={study} conflict={conflict} data={{ datasetId, validationId }} />
    </>
  );
}

function ReadyMade({ name, study }: { name: string; study?: Study }) {
  const { small, overrides } = useStudyForm();
  const { title, data, departures } = studyPresets[name];
  const base = useMemo(() => study && jobsOf({ ...study, seeds: 1 })[0].recipe, [study]);
  const actions = (
    <>
      <Segmented
        label="Size"
        options={sizes}
        value={small ? "small" : "paper"}
        onChange={(size) => edit({ small: size === "small" })}
      />
      <Button isDisabled={!study} onPress={() => study && fillStudyForm(study)}>
        Edit the arms
      </Button>
    </>
  );
  return (
    <Panel title={title} actions={actions}>
      <dl className="compare-outline">
        <dt>Arms</dt>
        <dd>{study?.arms.map((arm) => arm.name).join(" · ")}</dd>
        <dt>Scoring</dt>
        <dd>
          {study?.metrics.map((metric) => metrics[metric].title).join(", ")} ·{" "}
          {study?.tests.map((test) => test.name).join(" · ")}
        </dd>
        <dt>The paper's data</dt>
        <dd>{data}</dd>
        {departures.length > 0 && <dt>Unlike the paper</dt>}
        {departures.map((departure) => (
          <dd key={departure}>{departure}</dd>
        ))}
      </dl>
      <div className="compare-fields">
        <RecipeChanges
          label="Change in every arm"
          value={overrides}
          base={base}
          onChange={(overrides) => edit({ overrides })}
        />
      </div>
    </Panel>
  );
}

function Launch({ study, conflict, data }: { study?: Study; conflict?: string; data: DataIds }) {
  const plan = study && { study, ...data };
  const checked = useQuery(plan, studiesWorker.check, TYPING_MILLISECONDS);
  const time = useQuery(study, studyRunner.estimate, TYPING_MILLISECONDS);
  const addOns = checked.value ?? [];
  const missing = useMissingAddOns(addOns);
  const busy = useStudies(({ queue }) => queue.length > 0);
  const [starting, setStarting] = useState(false);
  const error = conflict ?? checked.error ?? time.error;
  const ready = plan && !error && !checked.loading && !time.loading && missing?.length === 0 && !starting;

  const start = () => {
    if (!plan) return;
    setStarting(true);
    startStudy(plan)
      .catch(showFailure)
      .finally(() => setStarting(false));
  };
  const duration =
    time.loading || time.value === undefined ? "Measuring…" : `About ${formatDuration(time.value)}`;
  return (
    <div className="stack compare-launch">
      {error && <Notice tone="error">{error}</Notice>}
      <AddOnPrompt needed={addOns} purpose="This study" />
      {study && (
        <div className="row">
          <Facts
            facts={[
              {
                name: "Runs",
                value: `${study.arms.length} × ${study.seeds} = ${formatCount(study.arms.length * study.seeds)}`,
              },
              { name: "Training time on this device, in all", value: duration },
            ]}
          />
          <div className="row push">
            <Button onPress={() => saveFile("study.json", JSON.stringify(study, null, 2))}>
              Save for the command line
            </Button>
            <Button variant="primary" isDisabled={!ready} onPress={start}>
              {busy ? "Add to the queue" : "Start the study"}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
