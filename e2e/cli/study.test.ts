import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { largestDifference, smallModel } from "../../src/testing/small-models";
import { encodeModel } from "../../src/weights/model-file";
import { workspace } from "./workspace";

const cli = await workspace();
const arms = [
  { name: "Plain" },
  { name: "=Twin<b>" },
  { name: "../Frozen", changes: { optimizer: { muonRate: 1e-7 } } },
];
await cli.write({ "arms.json": JSON.stringify({ base: JSON.parse(cli.text("tiny.json")), arms }) });
const study = "study --recipe arms.json --data photos --seeds 2";
const whole = await cli.json(`${study} --out whole`);

test("a study gives each arm's difference, and its names stay text", () => {
  const [plain, twin, frozen] = whole.arms;
  expect(twin).toMatchObject({ name: "=Twin<b>", psnr: plain.psnr, delta: 0, low: 0, high: 0 });
  expect(frozen.delta).toBeCloseTo(frozen.psnr - plain.psnr, 9);
  expect(frozen.low).toBeLessThan(frozen.delta);
  expect(frozen.high).toBeGreaterThan(frozen.delta);
  expect(cli.text("whole/results.csv")).toContain(`"'=Twin<b>"`);
  expect(cli.text("whole/results.md")).toContain("=Twin\\<b\\>");
  expect(cli.filesIn(".").filter((name) => name.includes("Frozen"))).toEqual([]);
});

test("shards say their time first, and their merged folders give the same table with no more training", async () => {
  const shards = await Promise.all(
    [1, 2].map((part) => cli.start(`${study} --shard ${part}/2 --out ${part}`).ended),
  );
  for (const { stderr } of shards) expect(stderr).toMatch(/3 runs to train here, in about .*Run 1 of 3/s);
  cpSync(cli.at("2"), cli.at("1"), { recursive: true });
  const { stdout, stderr } = await cli.start(`${study} --out 1 --json`).ended;
  expect([JSON.parse(stdout), stderr]).toEqual([whole, ""]);
});

test("an interrupted study goes on to the same table", async () => {
  const first = cli.start(`${study} --out broken`);
  await first.says(/Run 1 of 6/);
  first.child.kill("SIGTERM");
  expect((await first.ended).status).toBe(143);
  expect(await cli.json(`${study} --out broken`)).toEqual(whole);
});

test("a folder refuses another study", async () => {
  expect(await cli.refusal(`${study} --steps 9 --out whole`)).toMatch(/other settings/);
  expect(await cli.refusal(`${study} --val photos --out whole`)).toMatch(/holds a study on photos\./);
});

test("with --init, every arm starts from that model", async () => {
  const model = smallModel("compact-s", 2, "nearest", 9);
  await cli.write({ "first.safetensors": encodeModel(model) });
  await cli.json(`${study} --init first.safetensors --shard 3/6 --out tuned`);
  // The third arm hardly moves its body's filters.
  const [ended, began] = [cli.checkpoint("tuned/jobs/arm-3-seed-1"), model].map(
    ({ weights }) => weights.get("body.2.weight").values,
  );
  expect(largestDifference(ended, began)).toBeLessThan(1e-5);
});
