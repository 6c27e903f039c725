import { fillStudyForm } from "../../state/study-form";
import {
  type ActiveStudy,
  deleteStudy,
  pauseStudy,
  resumeStudy,
  secondsLeft,
  useStudies,
} from "../../state/study-queue";
import type { ListedStudy } from "../../worker/studies-api";
import { AddOnPrompt } from "../components/add-on-prompt";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";
import { DeleteButton } from "../components/rename-and-delete";
import { countOf, formatCount, formatDuration } from "../format";
import { DifferenceTable } from "./difference-table";
import { StudyCurves } from "./study-curves";
import { statusOf } from "./study-status";

export function StudyView({ listed }: { listed: ListedStudy }) {
  const { id, name, study, report, datasetId, validationId } = listed;
  const state = useStudies();
  const status = statusOf(id, state);
  const active = state.active?.id === id ? state.active : undefined;
  const queued = state.queue.includes(id);

  return (
    <>
      <header className="row">
        <div>
          <h1>{name}</h1>
          <p className="muted" role="status">
            {status} · {report.finished} of {report.total} runs · {countOf(study.arms.length, "arm")},{" "}
            {countOf(study.seeds, "seed")}
          </p>
        </div>
        <div className="row push">
          <DeleteButton name={name} onDelete={() => deleteStudy(id)}>
            <p>Its runs and results go with it. Models that you have inspected stay under Models.</p>
          </DeleteButton>
          <Button onPress={() => fillStudyForm(study, { datasetId, validationId })}>
            Copy to a new study
          </Button>
          {status !== "Finished" && (
            <Button
              variant={queued ? "plain" : "primary"}
              isPending={status === "Pausing"}
              onPress={() => (queued ? pauseStudy(id) : resumeStudy(id))}
            >
              {queued ? "Pause" : "Resume"}
            </Button>
          )}
        </div>
      </header>
      {state.faults[id] && <Notice tone="error">{state.faults[id]}</Notice>}
      {status !== "Finished" && <AddOnPrompt needed={listed.addOns} purpose="This study" />}
      {active && <StudyProgress active={active} />}
      <StudyCurves listed={listed} active={active} />
      <DifferenceTable listed={listed} />
    </>
  );
}

function StudyProgress({ active }: { active: ActiveStudy }) {
  const { current, progress, busy } = active;
  if (!current) return <Progress activity="Opening the study" />;
  const { job, done, total } = current;
  const steps = progress
    ? `step ${formatCount(progress.step)} of ${formatCount(progress.steps)}`
    : "starting";
  return (
    <Progress
      activity={`${job.arm}, seed ${job.recipe.seed}: ${busy?.activity ?? steps}`}
      done={done + (progress ? progress.step / progress.steps : 0)}
      total={total}
      detail={`about ${formatDuration(secondsLeft(active) ?? 0)} left`}
    />
  );
}
