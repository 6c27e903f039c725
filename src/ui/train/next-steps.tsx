import { inspectModels } from "../../state/inspect";
import { useModels } from "../../state/models";
import { navigate } from "../../state/route";
import type { ListedRun } from "../../state/runs";
import { chooseUpscaleModel } from "../../state/upscale-settings";
import { Button, TaskButton } from "../components/button";

/** Takes a run's model to the screens that use it. */
export function NextSteps({ listed }: { listed: ListedRun }) {
  const model = useModels().models?.find(({ key }) => key === `run/${listed.id}`);
  if (!model) return null;
  const upscale = () => {
    chooseUpscaleModel(model);
    navigate("upscale");
  };
  return (
    <section className="run-section" aria-label="Use the model">
      <h2>Use the model</h2>
      <div className="row">
        <Button onPress={upscale}>Upscale with it</Button>
        <TaskButton task={() => inspectModels([model.key], listed)}>Inspect it</TaskButton>
      </div>
    </section>
  );
}
