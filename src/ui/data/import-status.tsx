import { dismissHoldup, type Holdup, submitImport, useHoldups } from "../../state/dataset-import";
import { useDatasets } from "../../state/datasets";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Progress } from "../components/progress";

/** The import in hand, and those that failed or need an answer. */
export function ImportStatus() {
  const importing = useDatasets((state) => state.importing);
  const holdups = useHoldups((state) => state.holdups);
  return (
    <>
      {importing && (
        <div className="panel">
          <Progress {...importing} onCancel={importing.cancel} />
        </div>
      )}
      {holdups.map((holdup) => (
        <HoldupNotice key={holdup.id} holdup={holdup} />
      ))}
    </>
  );
}

function HoldupNotice({ holdup }: { holdup: Holdup }) {
  const choices = holdup.choices.map(({ label, request }) => (
    <Button
      key={label}
      onPress={() => {
        dismissHoldup(holdup);
        submitImport(request);
      }}
    >
      {label}
    </Button>
  ));
  return (
    <Notice
      tone={holdup.tone}
      actions={
        <>
          {choices}
          <Button variant="quiet" onPress={() => dismissHoldup(holdup)}>
            Dismiss
          </Button>
        </>
      }
    >
      {holdup.text}
    </Notice>
  );
}
