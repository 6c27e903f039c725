import "./train.css";
import type { ListedRun } from "../../state/runs";
import { trainingWorker, useTraining } from "../../state/training";
import { type Query, useQuery } from "../../state/use-query";
import type { RunPictures } from "../../worker/training-api";
import { Workspace } from "../components/layout";
import { Notice } from "../components/notice";
import { FaultNotice } from "./fault-notice";
import { LiveBranches } from "./live-branches";
import { LivePictures } from "./live-pictures";
import { RunBar } from "./run-bar";
import { RunChart } from "./run-chart";
import { RunSidebar } from "./run-sidebar";

export default function RunView({ listed, others }: { listed: ListedRun; others: ListedRun[] }) {
  const pictures = usePictures(listed);
  const fault = useTraining(({ fault }) => fault?.id === listed.id && fault.message);
  return (
    <Workspace label="This run's settings" sidebar={<RunSidebar listed={listed} pictures={pictures} />}>
      <RunBar listed={listed} />
      <FaultNotice listed={listed} />
      <RunChart summary={listed.run} others={others} />
      {pictures.error ? (
        pictures.error !== fault && (
          <Notice tone="warning">Its pictures cannot be shown. {pictures.error}</Notice>
        )
      ) : (
        <LivePictures recipe={listed.run.recipe} {...pictures} empty={emptyText(listed, pictures.loading)} />
      )}
      {pictures.preview?.branches && <LiveBranches {...pictures.preview.branches} />}
    </Workspace>
  );
}

function emptyText({ validationId }: ListedRun, loading: boolean): string {
  if (loading) return "Loading…";
  return validationId === "none" ? "Needs validation pictures" : "Shown as the run trains";
}

/** The run's own while it trains. After a reload they are made anew from its checkpoint. */
function usePictures({ id, run }: ListedRun): RunPictures & Omit<Query<unknown>, "value"> {
  const live = useTraining(({ pictures }) => (pictures?.id === id ? pictures : undefined));
  const training = useTraining(({ active }) => active?.id === id);
  const wanted = !training && !live && run.step > 0;
  const { value: made, ...status } = useQuery(wanted ? { id } : undefined, trainingWorker.picturesOf);
  return { ...status, batch: live?.batch ?? made?.batch, preview: live?.preview ?? made?.preview };
}
