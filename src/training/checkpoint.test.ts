import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openTestEngine } from "../testing/engines";
import { memoryContext, waveDataset } from "../testing/runs";
import { decodeSafetensors, encodeSafetensors } from "../weights/safetensors";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint";
import storedResult from "./fixtures/job-result-v1.json";
import { Run } from "./run";
import { parseJobResult } from "./study-job";

const stored = readFileSync(new URL("fixtures/checkpoint-v1.safetensors", import.meta.url));

function withState(changes) {
  const { tensors, metadata } = decodeSafetensors(stored);
  const state = { ...JSON.parse(metadata["sr-studio-checkpoint"]), ...changes };
  return encodeSafetensors(tensors, { "sr-studio-checkpoint": JSON.stringify(state) });
}

test("a checkpoint of version 1 opens whole, and resumes", async () => {
  const checkpoint = decodeCheckpoint(stored);
  expect(decodeSafetensors(encodeCheckpoint(checkpoint)).tensors).toEqual(decodeSafetensors(stored).tensors);
  expect(checkpoint).toMatchObject({ step: 10, best: { step: 10 }, recipe: { steps: 12 } });

  const engine = await openTestEngine("wasm");
  const done = await new Run(checkpoint, memoryContext(engine, await waveDataset())).train();
  await engine.dispose();
  expect(done.curves.loss.slice(0, 10)).toEqual(checkpoint.curves.loss);
  expect(done.curves.loss).toHaveLength(12);
});

test("a newer, damaged or foreign file is refused with its cause", () => {
  expect(() => decodeCheckpoint(withState({ version: 2 }))).toThrow(/version 2.*Update SR Studio/);
  expect(() => decodeCheckpoint(withState({ step: "ten" }))).toThrow(/damaged at "step"/);
  expect(() => decodeCheckpoint(encodeSafetensors(decodeSafetensors(stored).tensors))).toThrow(/not a run/);
});

test("an infinite PSNR survives saving", () => {
  const best = { step: 1, psnr: Number.POSITIVE_INFINITY, ssim: 1 };
  expect(decodeCheckpoint(encodeCheckpoint({ ...decodeCheckpoint(stored), best })).best).toEqual(best);
});

test("a study result of version 1 opens whole", () => {
  expect(parseJobResult(storedResult)).toEqual(storedResult);
});
