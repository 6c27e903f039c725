import { benchmarkDevice } from "../../state/device";
import { useWork } from "../../state/use-work";
import { CodeBlock } from "../components/code-block";
import { Dialog } from "../components/dialog";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";

/** Runs for as long as it is open. */
export function DevicePanel({ onClose }: { onClose(): void }) {
  const {
    value: report,
    error,
    progress,
  } = useWork("report", (_, options) => benchmarkDevice(undefined, options));
  const isOver = report !== undefined || error !== undefined;
  return (
    <Dialog wide title="Benchmark this device" closeLabel={isOver ? "Close" : "Cancel"} onClose={onClose}>
      <p className="muted">
        Checks each convolution kernel against a plain formula, and times it beside TensorFlow.js's own. Pause
        any training first, or the times will be too long. The report stays here unless you copy it.
      </p>
      {!isOver && <Progress activity="Starting" {...progress} />}
      {error && <Notice tone="error">{error}</Notice>}
      {report && <CodeBlock code={report} />}
    </Dialog>
  );
}
