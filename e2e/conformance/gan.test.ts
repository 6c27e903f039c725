import { expect, test } from "vitest";
import { workspace } from "../cli/workspace";
import { dataPath } from "./data";

const cli = await workspace();

test("eudc-paper runs through every stage, and resumes bit for bit with its GAN", async () => {
  const few = "--steps 6 --batch 2 --patch 8 --no-val --set loss.backbone=squeeze --set eudc.passes=2";
  const train = [
    ...`train --data photos --preset eudc-paper ${few}`.split(" "),
    "--assets",
    dataPath("metrics"),
  ];
  expect(await cli.json([...train, "--out", "whole"])).toMatchObject({ step: 6, parameters: 15_306_316 });
  await cli.json([...train, "--out", "broken", "--stop-at", "3"]);
  await cli.json("resume broken");

  const [whole, broken] = [cli.checkpoint("whole"), cli.checkpoint("broken")];
  expect(whole.mapped).toBe(4);
  for (const network of ["weights", "discriminator"]) {
    const bytes = (run) =>
      Buffer.concat([...run[network].values()].map(({ values }) => Buffer.copyBytesFrom(values)));
    expect(bytes(broken).equals(bytes(whole)), network).toBe(true);
  }
});
