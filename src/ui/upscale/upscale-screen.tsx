import "./upscale.css";
import { cancelJob, useUpscaleJob } from "../../state/upscale";
import { useUpscaleList } from "../../state/upscale-list";
import { EmptyState, Workspace } from "../components/layout";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";
import { formatDuration } from "../format";
import { Comparison } from "./comparison";
import { PickButtons, PictureList } from "./picture-list";
import { UpscaleActions } from "./upscale-actions";
import { UpscaleForm } from "./upscale-form";

export default function UpscaleScreen() {
  const isEmpty = useUpscaleList(({ items }) => items.length === 0);
  return (
    <Workspace
      label="Upscale settings"
      sidebar={
        <>
          <UpscaleForm />
          {!isEmpty && <PictureList />}
        </>
      }
    >
      {isEmpty ? (
        <EmptyState title="Upscale your pictures" actions={<PickButtons prominent />}>
          Drop, paste or choose one picture or a whole folder: PNG, JPEG, WebP, BMP or TIFF. They never leave
          this machine.
        </EmptyState>
      ) : (
        <Stage />
      )}
    </Workspace>
  );
}

function Stage() {
  const { items, selected, pinned, view, viewError } = useUpscaleList();
  const jobError = useUpscaleJob((job) => job.error);
  const busy = useUpscaleJob(({ progress }) => progress !== undefined);
  const item = items.find(({ id }) => id === selected);
  const error = item?.error ?? viewError;
  return (
    <>
      <header className="row upscale-header">
        <h1 className="truncate">{item?.file.name}</h1>
        <UpscaleActions item={item} />
      </header>
      {jobError && <Notice tone="error">{jobError}</Notice>}
      {error && (
        <Notice tone="error">
          {item?.path}: {error}
        </Notice>
      )}
      {view && view.id === selected ? (
        <Comparison view={view} />
      ) : (
        <div className="upscale-blank muted">{!error && (busy || pinned) && "Opening…"}</div>
      )}
      <JobProgress />
    </>
  );
}

function JobProgress() {
  const progress = useUpscaleJob((job) => job.progress);
  if (!progress) return null;
  const { activity, done, total, secondsLeft = 0 } = progress;
  const detail = secondsLeft >= 1 ? `About ${formatDuration(secondsLeft)} left` : "";
  return (
    <div className="upscale-progress">
      <Progress activity={activity} done={done} total={total} detail={detail} onCancel={cancelJob} />
    </div>
  );
}
