import "./progress.css";
import { Label, ProgressBar } from "react-aria-components";
import { formatCount } from "../format";
import { Button } from "./button";

interface Props {
  activity: string;
  done?: number;
  /** Unset or 0 while the amount of work is unknown. */
  total?: number;
  /** Replaces "3 of 10". */
  detail?: string;
  onCancel?(): void;
}

export function Progress({ activity, done = 0, total = 0, detail, onCancel }: Props) {
  return (
    <div className="progress">
      <ProgressBar value={done} maxValue={total || 1} isIndeterminate={total === 0}>
        <Label className="truncate">{activity}</Label>
        <span className="muted">
          {detail ?? (total > 1 && `${formatCount(done)} of ${formatCount(total)}`)}
        </span>
        <span className="progress-track">
          <span
            className={total ? undefined : "progress-unknown"}
            style={{ width: `${total ? (100 * done) / total : 30}%` }}
          />
        </span>
      </ProgressBar>
      {onCancel && <Button onPress={onCancel}>Cancel</Button>}
    </div>
  );
}
