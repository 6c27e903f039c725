import { saveFile } from "../../state/save-file";
import { Button } from "../components/button";
import { CodeBlock } from "../components/code-block";
import { type CommandSettings, cliCommand } from "./cli-command";

/** The settings in the two forms that leave the page: a command and a recipe file. */
export function RecipeCommand(settings: CommandSettings) {
  const save = () => saveFile("recipe.json", `${JSON.stringify(settings.recipe, undefined, 2)}\n`);
  return (
    <>
      <CodeBlock code={cliCommand(settings)} />
      <div className="row">
        <Button onPress={save}>Save the recipe</Button>
        <span className="hint">Put your own paths for the names. Drop a recipe here to fill the form.</span>
      </div>
    </>
  );
}
