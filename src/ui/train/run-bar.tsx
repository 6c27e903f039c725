import { useState } from "react";
import { isDone, plannedSteps, restingState } from "../../state/run-status";
import type { ListedRun } from "../../state/runs";
import { showFailure } from "../../state/toasts";
import { type ActiveRun, finishRun, pauseRun, resumeRun, useTraining } from "../../state/training";
import type { RunSummary } from "../../training/checkpoint";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Panel } from "../components/layout";
import { Progress } from "../components/progress";
import { formatCount, formatDuration } from "../format";
import { DownloadButton } from "./download-button";
import { formatSteps } from "./run-list";

export function RunBar({ listed }: { listed: ListedRun }) {
  const { id, run } = listed;
  const active = useTraining((state) => (state.active?.id === id ? state.active : undefined));
  const otherTrains = useTraining((state) => state.active !== undefined && state.active.id !== id);
  const [stopping, setStopping] = useState(false);
  const done = !active && isDone(run);
  return (
    <Panel className="run-bar">
      {active ? <ActiveProgress run={run} active={active} /> : <RestingProgress listed={listed} />}
      <div className="row">
        {!done && (
          <>
            <Button
              variant={active ? "plain" : "primary"}
              isPending={active?.pausing}
              onPress={() => (active ? pauseRun() : resumeRun({ id }))}
            >
              {active ? "Pause" : otherTrains ? "Pause the other and resume" : "Resume"}
            </Button>
            <Button isDisabled={otherTrains} onPress={() => setStopping(true)}>
              Stop…
            </Button>
          </>
        )}
        <DownloadButton listed={listed} primary={done} />
      </div>
      {stopping && <StopDialog id={id} onClose={() => setStopping(false)} />}
    </Panel>
  );
}

function ActiveProgress({ run, active }: { run: RunSummary; active: ActiveRun }) {
  const { pausing, busy, progress, savedStep } = active;
  if (pausing) return <Progress activity="Saving" />;
  if (busy || !progress) return <Progress activity="Preparing" {...busy} />;
  const { stage, step, stepsPerSecond, secondsLeft } = progress;
  const details = [
    stepsPerSecond > 0 && `${Number(stepsPerSecond.toPrecision(3))} steps/s`,
    stepsPerSecond > 0 && `${formatDuration(secondsLeft)} left`,
    savedStep !== undefined && `saved at ${formatCount(savedStep)}`,
  ];
  return (
    <Progress
      activity={`${stage}, step ${formatSteps({ ...run, step })}`}
      detail={details.filter(Boolean).join(" · ")}
      done={step}
      total={plannedSteps(run.recipe)}
    />
  );
}

function RestingProgress({ listed }: { listed: ListedRun }) {
  const { run } = listed;
  return (
    <Progress
      activity={`${restingState(listed)} at step ${formatSteps(run)}`}
      detail={`trained for ${formatDuration(run.seconds)}`}
      done={run.step}
      total={plannedSteps(run.recipe) || Number.MAX_SAFE_INTEGER}
    />
  );
}

function StopDialog({ id, onClose }: { id: string; onClose(): void }) {
  const closingAfter = (act: () => Promise<void>) => () => {
    act().catch(showFailure);
    onClose();
  };
  const actions = (
    <>
      <Button onPress={closingAfter(() => resumeRun({ id, stop: true }))}>Stop at this step</Button>
      <Button variant="primary" onPress={closingAfter(() => finishRun(id))}>
        Finish now
      </Button>
    </>
  );
  return (
    <Dialog title="End this run early?" closeLabel="Cancel" actions={actions} onClose={onClose}>
      <p>
        <strong>Finish now</strong> first lets the rates fall to zero, over a twentieth of the steps so far,
        which gives a better model than stopping dead.
      </p>
      <p>Either way the run is scored and kept, but cannot go on. To go on later, pause it instead.</p>
    </Dialog>
  );
}
