import { afterAll, expect, test } from "vitest";
import { jobsOf, parseStudy } from "../recipe/study";
import { StudyFolder } from "../storage/studies";
import { openTestEngine } from "../testing/engines";
import { memoryContext, smallRecipe, waveDataset } from "../testing/runs";
import { emptyDisk } from "../testing/stores";
import { startCheckpoint } from "./start";
import { checkStudy, runQueue } from "./study-queue";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());
const context = memoryContext(engine, await waveDataset());
const study = parseStudy({
  base: smallRecipe({ steps: 12 }),
  seeds: 1,
  arms: [{ name: "A" }, { name: "B" }],
});

test("a queue that is paused within a run goes on from there, to the result of its unpaused twin", async () => {
  const folder = new StudyFolder(emptyDisk());
  const pause = new AbortController();
  const begun = [];
  const onJob = ({ arm }) => begun.push(arm);
  const onEvent = (event) => {
    if (begun.includes("B") && event.kind === "summary" && event.summary.step > 0) pause.abort();
  };
  await runQueue(study, folder, { ...context, onEvent }, { signal: pause.signal, onJob });
  expect(await folder.results()).toHaveLength(1);
  expect((await folder.job(jobsOf(study)[1].id).checkpoint()).step).toBeGreaterThan(0);

  await runQueue(study, folder, context, { onJob });
  expect(begun).toEqual(["A", "B", "B"]);
  const [first, second] = await folder.results();
  expect(second.tests).toEqual(first.tests);
});

test("a run that diverges is named, after the others have finished", async () => {
  const folder = new StudyFolder(emptyDisk());
  const [doomed, sound] = jobsOf(study);
  const checkpoint = startCheckpoint(doomed.recipe, context.data);
  for (const { values } of checkpoint.weights.values()) values.fill(Number.NaN);
  const writer = await folder.job(doomed.id).claim({});
  await writer.save(checkpoint).finally(writer.release);

  await expect(runQueue(study, folder, context)).rejects.toThrow(/^A, seed 1: /);
  expect(await folder.results()).toMatchObject([{ job: sound.id }]);
});

const { train } = context.data;
const withItems = (items) => ({
  ...context,
  data: { train: { ...train, dataset: { ...train.dataset, items } } },
});
const grown = withItems([...train.dataset.items, { ...train.dataset.items.at(-1), hr: "val/added.png" }]);

async function withOneJobDone(study) {
  const folder = new StudyFolder(emptyDisk());
  await runQueue(study, folder, context, { jobs: jobsOf(study).slice(0, 1) });
  return folder;
}

test("a study keeps to the pictures that it began with", async () => {
  const folder = await withOneJobDone(study);
  const shrunk = withItems(train.dataset.items.slice(1));
  await expect(runQueue(study, folder, shrunk)).rejects.toThrow(/which Waves no longer has/);
  await runQueue(study, folder, grown);
  const [first, second] = await folder.results();
  expect(second.tests).toEqual(first.tests);
});

test.each([
  { arms: [{ name: "Half", changes: { dataFraction: 0.5 } }, { name: "All" }] },
  { tests: [{ name: "Unseen", scale: 3 }] },
])("a study that chooses pictures anew, by %j, does not go on once more have come", async (changes) => {
  const choosing = parseStudy({ ...study, ...changes });
  const folder = await withOneJobDone(choosing);
  await expect(runQueue(choosing, folder, grown)).rejects.toThrow(/have joined Waves/);
});

test("a study without validation pictures is refused before it starts", () => {
  expect(() => checkStudy(study, { ...context.data, validation: "none" })).toThrow(
    /needs validation pictures/,
  );
});
