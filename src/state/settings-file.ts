import { parseJsonFile, parseRecipe } from "../recipe/parse";
import { parseStudy } from "../recipe/study";
import type { PickedFile } from "../worker/task";
import { navigate } from "./route";
import { fillStudyForm } from "./study-form";
import { notify } from "./toasts";
import { fillForm } from "./train-form";

/** Well above a recipe with as many logged changes as the schema allows. */
const MAX_MEGABYTES = 20;

/** Fills the form that a recipe or a study belongs to. */
export async function openSettings([{ file }]: PickedFile[]): Promise<void> {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is over ${MAX_MEGABYTES} MB, so it is not a recipe or a study.`);
  }
  const settings = parseJsonFile(new Uint8Array(await file.arrayBuffer()), file.name);
  if (settings instanceof Object && "arms" in settings) return fillStudyForm(parseStudy(settings));
  fillForm(parseRecipe(settings));
  navigate("train");
  notify(`The settings are now those of ${file.name}.`);
}
