import { onlyAugments } from "../recipe/augment-choice";
import type { RecipeInput } from "../recipe/schema";
import { changeStudy, parseStudy, STUDY_VERSION, type Study } from "../recipe/study";
import { presetStudy } from "../recipe/study-presets";
import type { DataIds } from "../storage/runs";
import { createForTheTab } from "./for-the-tab";
import { navigate } from "./route";
import { messageOf } from "./toasts";

export interface StudyForm extends Partial<DataIds> {
  /** A ready-made study, without its size. Unset, the study is `own`. */
  experiment?: string;
  small: boolean;
  /** Laid over every arm of a ready-made study. */
  overrides: RecipeInput;
  /** It may be in conflict while the user edits it. */
  own: Study;
  seeds: number;
}

const cutBlurOrNot = parseStudy({
  title: "CutBlur against none",
  base: { model: "compact-s", scale: 4, steps: 800 },
  arms: [
    { name: "No augmentation", changes: { augment: onlyAugments([]) } },
    { name: "CutBlur", changes: { augment: onlyAugments(["cutblur"]) } },
  ],
  tests: [{ name: "As trained" }, { name: "HR input", input: "hr" }],
});

/** The next study. It outlasts a reload. */
export const useStudyForm = createForTheTab<StudyForm>(
  "study-form",
  { small: true, overrides: {}, own: cutBlurOrNot, seeds: cutBlurOrNot.seeds },
  { version: STUDY_VERSION },
);

export function editOwnStudy(changes: Partial<Study>): void {
  useStudyForm.setState(({ own }) => ({ own: { ...own, ...changes } }));
}

export const presetNameOf = ({ experiment, small }: StudyForm): string | undefined =>
  experiment && (small ? `${experiment}-small` : experiment);

export function studyOf(form: StudyForm): { study?: Study; conflict?: string } {
  const { overrides, own, seeds } = form;
  const preset = presetNameOf(form);
  try {
    return {
      study: preset ? changeStudy(presetStudy(preset), overrides, seeds) : parseStudy({ ...own, seeds }),
    };
  } catch (error) {
    return { conflict: messageOf(error) };
  }
}

/** Opens the form with a copy of `study` to edit. */
export function fillStudyForm(study: Study, data?: DataIds): void {
  useStudyForm.setState({ ...data, experiment: undefined, own: study, seeds: study.seeds });
  navigate("compare", "new");
}
