import { z } from "zod";
import { Upscaler } from "../inference/upscaler";
import { evaluatePairs, metricNames, type Scorers } from "../metrics/evaluate";
import { resolveProtocol } from "../metrics/protocol";
import { parseStored } from "../recipe/parse";
import { recipeSchema } from "../recipe/schema";
import type { Job, Study } from "../recipe/study";
import { decibels } from "../weights/model-file";
import { type Checkpoint, curvesSchema, isFinished } from "./checkpoint";
import { frozenItems } from "./frozen-items";
import { modelOf } from "./model-of";
import { Run } from "./run";
import { chooseItems, loadPairs } from "./run-items";
import type { RunContext } from "./run-types";
import { startCheckpoint } from "./start";

const RESULT_VERSION = 1;

const scores = z.partialRecord(z.enum(metricNames), decibels);

const resultSchema = z.object({
  version: z.literal(RESULT_VERSION),
  /** The job's id. */
  job: z.string(),
  /** The job's recipe, so that a result cannot pass for that of another study. */
  recipe: recipeSchema,
  curves: curvesSchema,
  tests: z.array(z.object({ name: z.string(), protocol: z.string(), last: scores, best: scores })),
});

/** What a study keeps of one finished run. It is plain JSON. */
export type JobResult = z.infer<typeof resultSchema>;

export const parseJobResult = (value: unknown): JobResult =>
  parseStored("study result", resultSchema, value, RESULT_VERSION);

export interface JobOptions {
  /** Where the job was when it last stopped. */
  checkpoint?: Checkpoint;
  /** For the study's LPIPS and NIQE, if it has them. */
  scorers?: Scorers;
  signal?: AbortSignal;
}

/** Trains one job and puts it through the study's tests. Undefined if `signal` stopped it first. */
export async function runJob(
  study: Study,
  job: Job,
  context: RunContext,
  { checkpoint = startCheckpoint(job.recipe, context.data), scorers, signal }: JobOptions = {},
): Promise<JobResult | undefined> {
  const set = frozenItems(checkpoint, context.data).validation;
  if (set.items.length === 0)
    throw new Error("A study compares scores, so it needs validation pictures. Add some.");
  // Saving a scored run again would pass for progress, to a host that retries as long as it sees some.
  const isScored = isFinished(checkpoint) && checkpoint.final;
  const trained = isScored
    ? checkpoint
    : await new Run(checkpoint, context).train({ signal, everyValidation: true });
  if (signal?.aborted || !isFinished(trained)) return undefined;

  const [last, best] = [modelOf(trained, "last"), modelOf(trained, "best")];
  const upscaler = new Upscaler(context.engine, last, { choices: trained.kernels });
  try {
    const tests: JobResult["tests"] = [];
    for (const { name, input, ...level } of study.tests) {
      context.onEvent?.({
        kind: "busy",
        activity: `Testing: ${name}`,
        done: tests.length,
        total: study.tests.length,
      });
      const degradation = { ...job.recipe, ...level };
      const protocol = resolveProtocol(job.recipe.protocol, {
        ...degradation,
        layout: set.data.dataset.layout,
      });
      const options = { protocol, input, metrics: study.metrics, model: last.spec, scorers, signal };
      const test = (model: typeof last) => {
        upscaler.setWeights(model.weights);
        return evaluatePairs(loadPairs(picturesAt(degradation), degradation), upscaler.restore, options);
      };
      const ofLast = await test(last);
      const ofBest = best.training?.step === trained.step ? ofLast : await test(best);
      tests.push({ name, protocol: ofLast.protocol, last: ofLast.mean, best: ofBest.mean });
    }
    return { version: RESULT_VERSION, job: job.id, recipe: job.recipe, curves: trained.curves, tests };
  } catch (error) {
    if (signal?.aborted) return undefined;
    throw error;
  } finally {
    upscaler.dispose();
  }

  /** RealSR has other pictures at each scale, so another scale chooses anew. */
  function picturesAt(recipe: Job["recipe"]) {
    return recipe.scale === job.recipe.scale ? set : chooseItems(recipe, context.data).validation;
  }
}
