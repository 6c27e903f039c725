import { architectureOf } from "../../models/registry";
import type { Entry } from "../../models/spec";
import type { Recipe } from "../../recipe/schema";
import { saveFile } from "../../state/save-file";
import type { ModelEntry } from "../../worker/model-source";
import { Button } from "../components/button";
import { CodeBlock } from "../components/code-block";
import { Facts, Fold, Panel } from "../components/layout";
import { Term } from "../components/term";
import { formatBytes, formatCount, formatDate, formatDecibels, formatSigned } from "../format";
import { AssumedSettings } from "./assumed-settings";
import { ModelActions } from "./model-actions";

type Training = NonNullable<ModelEntry["training"]>;

const inputs: Record<Entry, string> = {
  lr: "The small picture",
  nearest: "Enlarged by nearest neighbour",
  bicubic: "Enlarged by bicubic",
};

function describeOrigin({ origin, created, training }: ModelEntry): string {
  if (!created) return "Comes with SR Studio.";
  if (origin === "run")
    return `From a run begun on ${formatDate(created)}. It follows the run's latest checkpoint.`;
  return `${training ? "Stored" : "Imported"} on ${formatDate(created)}.`;
}

export function ModelDetails({ model }: { model: ModelEntry }) {
  const { name, spec, parameters, bytes, training, assumed = [] } = model;
  const { family, settings } = architectureOf(spec.name);
  const revealed = Object.entries(spec.settings).filter(([key]) => !assumed.includes(key));
  return (
    <article className="stack model-details">
      <header>
        <h1>{name}</h1>
        <p className="muted">{describeOrigin(model)}</p>
      </header>
      <ModelActions model={model} />
      {assumed.length > 0 && <AssumedSettings model={model} assumed={assumed} />}
      <Panel title="Network">
        <Facts
          facts={[
            { name: "Architecture", value: family.title },
            { name: "Scale", value: `×${spec.scale}` },
            { name: "Parameters", value: formatCount(parameters) },
            { name: "Size", value: formatBytes(bytes ?? parameters * Float32Array.BYTES_PER_ELEMENT) },
          ]}
        />
        <Rows
          rows={[
            ...revealed.map(([key, value]): Row => {
              const { label, whole, min, max } = settings[key];
              return [label, whole && min === 0 && max === 1 ? ["No", "Yes"][value] : value];
            }),
            ["Input", inputs[spec.entry]],
          ]}
        />
      </Panel>
      {training ? (
        <>
          <Scores {...training} />
          <RecipePanel name={name} {...training} />
        </>
      ) : (
        <p className="muted">
          A file from another tool carries no recipe and no scores. Compare can score it on your data.
        </p>
      )}
    </article>
  );
}

type Row = [name: string, value: string | number];

const Rows = ({ rows }: { rows: Row[] }) => (
  <dl className="model-rows">
    {rows.map(([name, value]) => (
      <div key={name}>
        <dt className="muted">{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

function Scores({ scores }: Training) {
  if (!scores) return <p className="muted">No scores: its run has not been scored on validation pictures.</p>;
  const { psnr, ssim, baselinePsnr, protocol } = scores;
  return (
    <Panel title="Scores">
      <Facts
        facts={[
          { name: "PSNR", label: <Term name="PSNR" />, value: formatDecibels(psnr) },
          { name: "Gain", label: "Over the baseline", value: `${formatSigned(psnr - baselinePsnr)} dB` },
          { name: "SSIM", label: <Term name="SSIM" />, value: ssim.toFixed(4) },
        ]}
      />
      <p className="hint">
        On its own <Term name="Validation">validation</Term> pictures, so not comparable across datasets.
        Protocol: {protocol}
      </p>
    </Panel>
  );
}

function describeTask({ task, degradation, sigma, quality }: Recipe): string {
  return {
    sr: `Super-resolution, ${degradation} degradation`,
    denoise: `Denoising, σ = ${sigma}`,
    jpeg: `JPEG artefact removal, quality ${quality}`,
    restore: "Restoration from pairs",
  }[task];
}

function RecipePanel({ name, recipe, step, dataset }: Training & { name: string }) {
  const text = JSON.stringify(recipe, undefined, 2);
  const save = (
    <Button variant="quiet" onPress={() => saveFile(`${name}.recipe.json`, text)}>
      Save recipe
    </Button>
  );
  return (
    <Panel title="Recipe" actions={save}>
      <Rows
        rows={[
          ["Dataset", dataset],
          ["Task", describeTask(recipe)],
          ["Began from", recipe.fineTunes ?? "Random weights"],
          ["Steps", formatCount(step)],
          ["Batch", `${recipe.batch} patches of ${recipe.patch}×${recipe.patch}`],
          ["Optimiser", { muon: "Muon", adam: "Adam" }[recipe.optimizer.kind]],
        ]}
      />
      <Fold title="Every setting">
        <CodeBlock code={text} />
      </Fold>
    </Panel>
  );
}
