import "./compare.css";
import { useEffect } from "react";
import { importSample, useDatasetList } from "../../state/datasets";
import { hrefOf, useRoute } from "../../state/route";
import { refreshStudies, useStudies } from "../../state/study-queue";
import { TaskButton } from "../components/button";
import { EmptyState, Workspace } from "../components/layout";
import { ModelTableView } from "./model-table-view";
import { NewStudy } from "./new-study";
import { statusOf } from "./study-status";
import { StudyView } from "./study-view";

export default function CompareScreen() {
  const detail = useRoute((route) => route.detail);
  const studies = useStudies((state) => state.studies);
  const datasets = useDatasetList();
  useEffect(() => void refreshStudies(), []);
  if (!studies || !datasets) return null;

  const wanted = detail ?? studies[0]?.id;
  const study = studies.find(({ id }) => id === wanted);
  const open = study?.id ?? (wanted === "models" ? "models" : "new");
  const form = open === "models" ? <ModelTableView datasets={datasets} /> : <NewStudy datasets={datasets} />;
  return (
    <Workspace label="Comparisons" sidebar={<Contents open={open} />}>
      {study ? <StudyView key={study.id} listed={study} /> : datasets.length > 0 ? form : <NoData />}
    </Workspace>
  );
}

function Contents({ open }: { open: string }) {
  const state = useStudies();
  const link = (id: string, title: string, note: string) => (
    <a key={id} href={hrefOf("compare", id)} aria-current={id === open ? "page" : undefined}>
      <strong>{title}</strong>
      <span className="hint">{note}</span>
    </a>
  );
  return (
    <nav className="link-list compare-contents" aria-label="Studies">
      {link("new", "New study", "Train several ways over several seeds, and see which differences are real")}
      {link("models", "Table of models", "Score any models on any test sets")}
      {state.studies?.length !== 0 && <h2 className="hint">Your studies</h2>}
      {state.studies?.map(({ id, name, report }) =>
        link(id, name, `${statusOf(id, state)} · ${report.finished} of ${report.total} runs`),
      )}
    </nav>
  );
}

function NoData() {
  return (
    <EmptyState
      title="Is the gain more than noise?"
      actions={
        <TaskButton variant="primary" large task={importSample}>
          Use the sample pictures
        </TaskButton>
      }
    >
      A comparison needs pictures. Drop a folder or a zip of them here, or begin with the sample.
    </EmptyState>
  );
}
