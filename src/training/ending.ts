// Ends a run by the clock, or early, rather than at a step that was chosen beforehand.
import { augmentAt, enabledAugments } from "../recipe/augment-choice";
import { RecipeError } from "../recipe/parse";
import { MAX_STEPS, type Recipe } from "../recipe/schema";
import { stagesOf } from "../recipe/stages";
import type { RunState } from "./checkpoint";
import { rateShare } from "./schedule";

/** A last decay of this share of the steps so far recovers most of what a full one would. */
const DECAY_SHARE = 0.05;
const MIN_DECAY_STEPS = 20;

/** The recipe with a short decay from `step`, ending within the current stage. */
export function finishingFrom(recipe: Recipe, step: number): Recipe {
  const stage = stagesOf(recipe).find(({ end }) => step < end);
  if (!stage || recipe.finish) return recipe;
  refuseWhilePretraining(recipe, step);
  const to = Math.min(stage.end, step + Math.max(MIN_DECAY_STEPS, Math.round(DECAY_SHARE * step)));
  return { ...recipe, finish: { from: step, to } };
}

/** The recipe of a run that ends at `step`, where it stands. */
export function stoppedAt(recipe: Recipe, step: number): Recipe {
  refuseWhilePretraining(recipe, step);
  return { ...recipe, finish: { from: Math.min(step, recipe.finish?.from ?? step), to: step } };
}

function refuseWhilePretraining(recipe: Recipe, step: number): void {
  const [{ scale, end }] = stagesOf(recipe);
  if (scale !== recipe.scale && step <= end)
    throw new RecipeError(`This run is still pretraining at ×${scale}. It can end after step ${end}.`);
}

/** How long a timed run is watched before its pace is turned into steps. */
const probeSeconds = (hours: number) => Math.min(120, 0.04 * 3600 * hours);

/** For a run that was given hours: plans its steps once its pace is known, and then adds to them or finishes early. */
export function keepToHours({ recipe, spec, step, seconds }: RunState, stepsPerSecond: number): Recipe {
  const { hours } = recipe;
  if (hours === undefined || recipe.finish || stepsPerSecond === 0) return recipe;
  // A few slow seconds must not pass for the pace of all the hours to come.
  const pace = Math.max(stepsPerSecond, step / seconds);
  const stepsLeft = Math.max(1, Math.floor((3600 * hours - seconds) * pace));
  if (recipe.steps === MAX_STEPS) {
    return seconds < probeSeconds(hours)
      ? recipe
      : { ...recipe, steps: Math.min(step + stepsLeft, MAX_STEPS - 1) };
  }
  const longer = lengthened(recipe, step, Math.floor((3600 * hours * step) / seconds));
  if (longer) return longer;
  const late = stepsLeft < DECAY_SHARE * step && recipe.steps - step > 2 * DECAY_SHARE * step;
  return late && spec.scale === recipe.scale ? finishingFrom(recipe, step) : recipe;
}

/** Smaller gains are not worth a save and a fresh start of the stage's programs. */
const WORTH_LENGTHENING = 1.1;

/** After a slow start. Undefined where the longer plan would undo something, such as a decay that has begun. */
function lengthened(recipe: Recipe, step: number, steps: number): Recipe | undefined {
  if (steps < WORTH_LENGTHENING * recipe.steps || steps >= MAX_STEPS) return undefined;
  const longer = { ...recipe, steps };
  const course = (plan: Recipe) => {
    const [first] = stagesOf(plan);
    const augment = augmentAt(plan, step);
    const augments = augment ? enabledAugments(augment) : [];
    return [first.title, rateShare(plan, first, step), ...augments].join();
  };
  return step < stagesOf(recipe)[0].end && course(longer) === course(recipe) ? longer : undefined;
}
