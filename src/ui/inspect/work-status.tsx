import type { Work } from "../../state/use-work";
import type { Scene } from "../../worker/inspect-api";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";
import { formatPercent } from "../format";

/** The progress floats, so that the pictures stay where they are while the user drags a box. */
export function WorkStatus({ work }: { work: Work<Scene> }) {
  const { value, error, loading, progress, cancelled } = work;
  if (error) return <Notice tone="error">{error}</Notice>;
  if (cancelled) {
    return (
      <Notice actions={<Button onPress={work.resume}>Run again</Button>}>
        Cancelled. A smaller part of the picture is quicker.
      </Notice>
    );
  }
  return (
    <>
      {value?.trimmed && (
        <Notice>
          The picture is large, so this is its middle {value.size.width}×{value.size.height}. Upscale takes it
          whole.
        </Notice>
      )}
      {loading && (
        <div className="inspect-progress panel">
          <Progress
            activity="Preparing the picture"
            {...progress}
            detail={progress?.total ? formatPercent(progress.done / progress.total) : undefined}
            onCancel={work.cancel}
          />
        </div>
      )}
    </>
  );
}
