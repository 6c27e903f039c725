// The fixtures are as version 1 wrote them. They must stay readable, so never make them again.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadPair } from "../datasets/pairs";
import { pictureWork } from "../datasets/picture-work";
import { changeRecipe } from "../recipe/parse";
import { reduced, scene } from "../testing/picture-files";
import { emptyDisk, emptyIndexedDb, scratchFolder } from "../testing/stores";
import { diskBytes } from "./disk-node";
import { readRecord, record } from "./records";
import { openStore } from "./store";
import { tuningStore } from "./tuning";

const example = join(import.meta.dirname, "fixtures/store-v1");

async function readAll(folder) {
  const { datasets, runs, models, studies, tuning } = openStore(diskBytes(folder));
  const [[dataset], [run], [model], [study]] = await Promise.all(
    [datasets, runs, models, studies].map((each) => each.list()),
  );
  const data = await datasets.open(dataset.id, pictureWork);
  return {
    pair: await loadPair(data, data.dataset.items[0], changeRecipe({})),
    run,
    checkpoint: await runs.checkpoint(run.id),
    model: await models.load(model.id),
    study,
    results: await studies.open(study.id).results(),
    kernels: await tuning.load("An adapter"),
  };
}

test("a store of version 1 is read", async () => {
  const stored = await readAll(example);
  expect(stored).toMatchObject({
    pair: { target: scene(1, 16), input: reduced(scene(1, 16), 2) },
    run: { name: "Example", run: { step: 10 } },
    checkpoint: { step: 10 },
    model: { spec: { name: "compact-s", scale: 2 } },
    study: { name: "Example", datasetId: stored.run.datasetId },
    results: [{ job: "arm-1-seed-1" }],
    kernels: { convolution: "tiled" },
  });
});

test("a run file of version 1 is read", async () => {
  const { runs } = openStore(emptyDisk());
  const file = new Blob([readFileSync(join(example, "../run-v1.srrun"))]);
  expect(await runs.checkpoint(await runs.unpack({ name: "Example" }, file))).toMatchObject({
    step: 10,
    mapped: 1,
  });
});

const versioned = readdirSync(example, { recursive: true })
  .filter((path) => /\.json$|checkpoint/.test(path))
  .map((path) => [`${basename(path)} of ${path.split(/\W/)[0]}`, path, /version\\?":1/]);
const [, manifest] = versioned.find(([name]) => name.startsWith("manifest"));

test.each([...versioned, ["dataset", manifest, /"dataset":\{"version":1/]])(
  "a newer %s is refused",
  async (_, path, version) => {
    const folder = scratchFolder();
    cpSync(example, folder, { recursive: true });
    const text = readFileSync(join(folder, path), "latin1");
    writeFileSync(
      join(folder, path),
      text.replace(version, (found) => found.replace("1", "2")),
      "latin1",
    );
    await expect(readAll(folder)).rejects.toThrow(/has version 2.*Update SR Studio/);
  },
);

test("a record keeps any JSON, and one that is damaged says so", async () => {
  const store = emptyIndexedDb();
  const property = fc.asyncProperty(fc.json(), fc.nat(), async (json, cut) => {
    const value = JSON.parse(json);
    const [key, bytes] = record("a.json", value);
    await store.put([[key, bytes]]);
    expect(JSON.stringify(await readRecord(store, key))).toBe(JSON.stringify(value));
    for (const damaged of [bytes.subarray(0, cut % bytes.length), Buffer.from(json)]) {
      await store.put([[key, damaged]]);
      await expect(readRecord(store, key)).rejects.toThrow(/a\.json is damaged/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("kernel timings that are damaged, or cannot be stored, are simply taken again", async () => {
  const tuning = tuningStore({
    get: async () => Buffer.from('{"version":1,"val'),
    put: () => Promise.reject(new Error("Read-only")),
  });
  expect(await tuning.load("An adapter")).toBeUndefined();
  await expect(tuning.save("An adapter", {})).resolves.toBeUndefined();
});
