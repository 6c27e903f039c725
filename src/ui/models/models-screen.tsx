import "./models.css";
import { cancelImport, dismissRefusals, importModels, useModelImport } from "../../state/model-import";
import { useModels } from "../../state/models";
import { hrefOf, useRoute } from "../../state/route";
import type { ModelEntry } from "../../worker/model-source";
import { Button } from "../components/button";
import { FileButton } from "../components/file-button";
import { EmptyState, Workspace } from "../components/layout";
import { describeSpec, originTitles } from "../components/model-picker";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";
import { formatBytes, formatDecibels } from "../format";
import { ModelDetails } from "./model-details";

export default function ModelsScreen() {
  const { models, problems } = useModels();
  const { progress, refusals } = useModelImport();
  const wanted = useRoute((route) => route.detail);
  const groups = (["stored", "run", "bundled"] as const)
    .map((origin) => ({ origin, members: models?.filter((model) => model.origin === origin) ?? [] }))
    .filter(({ members }) => members.length > 0);
  const open = models?.find(({ key }) => key === wanted) ?? groups[0]?.members[0];

  const sidebar = (
    <>
      <FileButton pick="files" onPick={importModels}>
        Import weights
      </FileButton>
      <p className="hint">
        Or drop .safetensors and .pth files anywhere. They are read as data, and never run.
      </p>
      {groups.map(({ origin, members }) => (
        <nav key={origin} className="link-list model-links" aria-label={originTitles[origin]}>
          <h2 className="hint">{originTitles[origin]}</h2>
          {members.map((model) => (
            <ModelLink key={model.key} model={model} isOpen={model === open} />
          ))}
        </nav>
      ))}
    </>
  );

  return (
    <Workspace label="Models" sidebar={sidebar}>
      {progress && <Progress {...progress} onCancel={progress.total > 0 ? cancelImport : undefined} />}
      {refusals.length > 0 && (
        <Notice tone="error" actions={<Button onPress={dismissRefusals}>Dismiss</Button>}>
          {refusals.map((refusal) => (
            <p key={refusal}>{refusal}</p>
          ))}
        </Notice>
      )}
      {problems.map((problem) => (
        <Notice key={problem} tone="warning">
          {problem}
        </Notice>
      ))}
      {open && <ModelDetails key={open.key} model={open} />}
      {!models && <Progress activity="Listing the models" />}
      {models && !open && (
        <EmptyState title="No models yet">
          Import published weights, or <a href={hrefOf("train")}>train a model</a> of your own.
        </EmptyState>
      )}
    </Workspace>
  );
}

function ModelLink({ model, isOpen }: { model: ModelEntry; isOpen: boolean }) {
  const { key, name, spec, bytes, training } = model;
  const facts = [
    describeSpec(spec),
    training?.scores && formatDecibels(training.scores.psnr),
    bytes && formatBytes(bytes),
  ];
  return (
    <a href={hrefOf("models", key)} aria-current={isOpen || undefined}>
      <span className="truncate">{name}</span>
      <span className="hint truncate">{facts.filter(Boolean).join(" · ")}</span>
    </a>
  );
}
