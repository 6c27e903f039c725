// Each reader of a JSON description, on its stored example with any one part changed.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import recipe from "../recipe/fixtures/recipe-v1.json";
import study from "../recipe/fixtures/study-v1.json";
import { parseRecipe } from "../recipe/parse";
import { stagesOf } from "../recipe/stages";
import { jobsOf, parseStudy } from "../recipe/study";
import { editedJson } from "../testing/edited-json";
import { checkWeights } from "../weights/check-weights";
import { describedModel, encodeModel } from "../weights/model-file";
import { decodeSafetensors, encodeSafetensors } from "../weights/safetensors";
import { decodeCheckpoint } from "./checkpoint";
import result from "./fixtures/job-result-v1.json";
import { modelOf } from "./model-of";
import { parseJobResult } from "./study-job";

const checkpoint = readFileSync(new URL("fixtures/checkpoint-v1.safetensors", import.meta.url));

/** The description in a file's metadata, and a reader of that file with another. */
function describedFile(bytes, read) {
  const { tensors, metadata } = decodeSafetensors(bytes);
  const [[key, text]] = Object.entries(metadata).filter(([name]) => name.startsWith("sr-studio"));
  return [JSON.parse(text), (value) => read(encodeSafetensors(tensors, { [key]: JSON.stringify(value) }))];
}

const model = encodeModel(modelOf(decodeCheckpoint(checkpoint), "last"));

test.each([
  ["a recipe", recipe, parseRecipe, stagesOf],
  ["a study", study, parseStudy, jobsOf],
  ["a study's result", result, parseJobResult, ({ tests }) => tests.map(({ last }) => last.psnr)],
  [
    "a checkpoint",
    ...describedFile(checkpoint, decodeCheckpoint),
    (read) => checkWeights(modelOf(read, "last")),
  ],
  ["a model", ...describedFile(model, (bytes) => describedModel(decodeSafetensors(bytes))), checkWeights],
])("%s that was edited is usable, or is refused in one line", (_, original, read, use) => {
  const property = fc.property(editedJson(original), (edited) => {
    let value = original;
    try {
      value = read(edited);
    } catch (error) {
      expect(error.name).not.toMatch(/^(Type|Range|Syntax|Zod)Error/);
      return void expect(error.message).toMatch(/^[^\n]+$/);
    }
    use(value);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
