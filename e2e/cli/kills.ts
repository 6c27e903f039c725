import { readFileSync, watch } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { Draws } from "../../src/recipe/random";
import { importModel } from "../../src/weights/import";

const STEPS_PER_LIFE = 3;

/** Kills a run `count` times, mostly while it writes, and then lets it finish beside one that was left alone. */
export async function expectToSurviveKills(cli, count) {
  const train = `train --data photos --recipe tiny.json --augment moa --steps ${STEPS_PER_LIFE * count + 1}`;
  await Promise.all([cli.json(`${train} --out unbroken`), cli.json(`${train} --out killed --stop-at 0`)]);

  const draws = new Draws(1, "kills");
  let [kills, whileWriting] = [0, 0];
  for (let life = 0; kills < count || whileWriting === 0; life++) {
    const before = cli.checkpoint("killed").step;
    const { child, ended } = cli.start(`resume killed --stop-at ${before + STEPS_PER_LIFE}`);
    // A life saves three times, and each save makes and renames six files.
    const [fatalChange, delay] = [
      Math.floor(draws.uniform(1, 40)),
      life % 3 === 2 ? draws.uniform(0, 100) : 0,
    ];
    let changes = 0;
    const watcher = watch(cli.at("killed"), async () => {
      if (++changes !== fatalChange) return;
      if (delay > 0) await setTimeout(delay);
      child.kill("SIGKILL");
    });
    const { signal, status, stderr } = await ended.finally(() => watcher.close());
    if (signal === "SIGKILL") kills++;
    else expect(status, stderr).toBe(0);
    if (cli.filesIn("killed").some((name) => name.startsWith(".draft"))) whileWriting++;
    expect(cli.checkpoint("killed").step).toBeGreaterThanOrEqual(before);
    await importModel(readFileSync(cli.at("killed/model.safetensors")), "model");
  }

  await cli.json("resume killed");
  expect(cli.checkpoint("killed").weights).toEqual(cli.checkpoint("unbroken").weights);
  expect(cli.filesIn("killed")).toEqual(cli.filesIn("unbroken"));
}
