import { inspectModels } from "../../state/inspect";
import { useModels } from "../../state/models";
import { navigate } from "../../state/route";
import { chooseUpscaleModel } from "../../state/upscale-settings";
import { Button } from "../components/button";

/** Takes a run's model to the screens that use it. */
export function NextSteps({ runId }: { runId: string }) {
  const model = useModels().models?.find(({ key }) => key === `run/${runId}`);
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
        <Button onPress={() => inspectModels([model.key])}>Inspect it</Button>
      </div>
    </section>
  );
}
