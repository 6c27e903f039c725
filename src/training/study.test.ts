import { afterAll, expect, test } from "vitest";
import { onlyAugments } from "../recipe/augment-choice";
import { changeStudy, jobsOf, parseStudy } from "../recipe/study";
import { openTestEngine } from "../testing/engines";
import { memoryContext, smallRecipe, waveDataset } from "../testing/runs";
import { parseJobResult, runJob } from "./study-job";
import { reportStudy } from "./study-report";
import { studyCsv, studyMarkdown } from "./tables";

const engine = await openTestEngine("wasm");
afterAll(() => engine.dispose());
const data = await waveDataset();

const study = parseStudy({
  base: smallRecipe({ steps: 60, scale: 4, patch: 6 }),
  seeds: 3,
  arms: [
    { name: "Plain" },
    { name: "=Twin|<b>" },
    { name: "Frozen", changes: { optimizer: { adamRate: 1e-8, muonRate: 1e-7 } } },
    { name: "CutBlur", changes: { augment: onlyAugments(["cutblur"]) }, versus: "Frozen" },
  ],
  tests: [{ name: "LR" }, { name: "HR", input: "hr" }, { name: "×2", scale: 2 }],
});
const results = [];
for (const job of jobsOf(study)) {
  results.push(
    parseJobResult(JSON.parse(JSON.stringify(await runJob(study, job, memoryContext(engine, data))))),
  );
}
const report = reportStudy(study, results);
const row = (arm, from = report) => from.rows.find((row) => row.arm === arm && row.test === "LR");

test("two identical arms differ by exactly 0", () => {
  for (const { last, best } of report.rows.filter(({ arm }) => arm === "=Twin|<b>")) {
    const none = { difference: { delta: 0, low: 0, high: 0 }, verdict: "no clear difference" };
    expect([last, best]).toMatchObject([none, none]);
  }
});

test("an arm that does not learn is worse, and an arm is compared with the one that it names", () => {
  expect(row("Frozen").last.verdict).toBe("worse");
  expect(row("CutBlur").last.verdict).toBe("better");
  expect(row("CutBlur").last.difference.delta).toBeCloseTo(
    row("CutBlur").last.mean - row("Frozen").last.mean,
    9,
  );
});

test("each test has its own input and protocol, and seeds spread the curves", () => {
  const plain = report.rows.filter(({ arm, metric }) => arm === "Plain" && metric === "psnr");
  expect(plain.map(({ protocol }) => protocol)).toEqual(["Y, border 4", "Y, border 4", "Y, border 2"]);
  expect(new Set(plain.map(({ last }) => last.mean)).size).toBe(3);
  const { points } = report.curves[0];
  expect(points.map(({ step }) => step)).toEqual([10, 20, 30, 40, 50, 60]);
  expect(points[0].lowest).toBeLessThan(points[0].highest);
});

test("one seed gives no verdict, and another study's results are refused", () => {
  expect(row("Frozen", reportStudy(study, results.slice(0, 4))).last.verdict).toBe("too few seeds");
  expect(() => reportStudy(changeStudy(study, { steps: 61 }), results)).toThrow(/another recipe/);
  expect(() => parseJobResult({ ...results[0], version: 2 })).toThrow(/Update SR Studio/);
});

test("an arm's name stays text in CSV and Markdown, and negative numbers stay numbers", () => {
  expect(studyCsv(report)).toContain(`"'=Twin|<b>"`);
  expect(studyCsv(report)).toMatch(/Frozen,Plain,3,last,[\d.]+,-[\d.]+,/);
  expect(studyMarkdown(report)).toContain("| =Twin\\|\\<b\\> |");
});
