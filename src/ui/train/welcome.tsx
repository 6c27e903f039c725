import "./welcome.css";
import { useDatasets } from "../../state/datasets";
import { deliver } from "../../state/drop";
import { showFailure } from "../../state/toasts";
import { trainSample, useTraining } from "../../state/training";
import { Button } from "../components/button";
import { EmptyState } from "../components/layout";
import { Progress } from "../components/progress";
import { Wipe } from "../components/wipe";
import { PickButtons } from "../data/pick-buttons";

const side = (label: string, src: string) => ({
  label,
  view: <img className="welcome-picture" src={src} alt={label} />,
});

/** `after.jpg` is the command line's ×4 of `before.png`, the sample's coffee photo, with the bundled model. */
const example = <Wipe left={side("Before", "sample/before.png")} right={side("After", "sample/after.jpg")} />;

export function Welcome() {
  const starting = useTraining((state) => state.starting);
  const importing = useDatasets((state) => state.importing);
  const choices = (
    <>
      <Button variant="primary" large onPress={() => trainSample().catch(showFailure)}>
        Try the sample
      </Button>
      <PickButtons large onPick={(files) => deliver("dataset", files).catch(showFailure)} />
    </>
  );
  const progress = (
    <div style={{ width: 360 }}>
      <Progress activity="Preparing the sample" {...importing} onCancel={importing?.cancel} />
    </div>
  );
  return (
    <EmptyState
      picture={example}
      title="Train your own upscaler, in this tab"
      actions={starting ? progress : choices}
    >
      Drop a folder or a zip of sharp pictures anywhere on this page, or watch a small network learn from the
      sample. Nothing leaves your machine.
    </EmptyState>
  );
}
