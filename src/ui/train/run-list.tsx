import { hrefOf, navigate } from "../../state/route";
import { isDone, plannedSteps, restingState, scoreOf } from "../../state/run-status";
import { deleteRun, importRuns, type ListedRun } from "../../state/runs";
import { showFailure } from "../../state/toasts";
import { resumeRun, useTraining } from "../../state/training";
import type { RunSummary } from "../../training/checkpoint";
import { Button } from "../components/button";
import { FileButton } from "../components/file-button";
import { Panel } from "../components/layout";
import { Notice } from "../components/notice";
import { DeleteButton } from "../components/rename-and-delete";
import { formatCount, formatDate, formatSigned } from "../format";

/** "1,240 / 5,000". */
export function formatSteps({ recipe, step }: Pick<RunSummary, "recipe" | "step">): string {
  const steps = plannedSteps(recipe);
  return steps === undefined ? formatCount(step) : `${formatCount(step)} / ${formatCount(steps)}`;
}

/** Leads back to the run that is training or, after a reload, to the newest if it is unfinished. */
export function ResumeOffer({ runs }: { runs: ListedRun[] }) {
  const activeId = useTraining((state) => state.active?.id);
  const listed = runs.find(({ id }) => id === activeId) ?? runs.at(0);
  if (!listed || isDone(listed.run) || (listed.hasWriter && !activeId)) return null;
  const { id, name, run } = listed;
  const go = () => {
    if (!activeId) resumeRun({ id });
    navigate("train", id);
  };
  return (
    <Notice actions={<Button onPress={go}>{activeId ? "Watch" : "Resume"}</Button>}>
      <strong>{name}</strong> {activeId ? "is training" : `is saved at step ${formatSteps(run)}`}.
    </Notice>
  );
}

export function RunList({ runs }: { runs: ListedRun[] }) {
  const activeId = useTraining((state) => state.active?.id);
  const importer = (
    <FileButton pick="file" onPick={(files) => importRuns(files).catch(showFailure)}>
      Import a run
    </FileButton>
  );
  return (
    <Panel title="Runs" actions={importer}>
      {runs.length === 0 ? (
        <p className="muted">None yet. Each run that you start is kept here, in this browser.</p>
      ) : (
        <table className="table run-list">
          <thead>
            <tr>
              <th>Run</th>
              <th>Started</th>
              <th>State</th>
              <th className="number">Step</th>
              <th className="number">Gain</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {runs.map((listed) => (
              <RunRow key={listed.id} listed={listed} training={listed.id === activeId} />
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}

function RunRow({ listed, training }: { listed: ListedRun; training: boolean }) {
  const { id, name, created, run } = listed;
  const gain = scoreOf(run)?.gain;
  return (
    <tr>
      <td>
        <a href={hrefOf("train", id)}>{name}</a>
      </td>
      <td className="muted">{formatDate(created)}</td>
      <td>{training ? "Training" : restingState(listed)}</td>
      <td className="number">{formatSteps(run)}</td>
      <td className="number">{gain === undefined ? "–" : `${formatSigned(gain)} dB`}</td>
      <td className="number">
        <DeleteRunButton listed={listed} isDisabled={training} />
      </td>
    </tr>
  );
}

export function DeleteRunButton({ listed, isDisabled }: { listed: ListedRun; isDisabled: boolean }) {
  return (
    <DeleteButton name={listed.name} isDisabled={isDisabled} onDelete={() => deleteRun(listed.id)}>
      <p>
        Its curves, its checkpoint and its model go for good. Its dataset stays, and so does any copy of the
        model that you kept in Models.
      </p>
    </DeleteButton>
  );
}
