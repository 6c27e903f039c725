import { describe, expect, test } from "vitest";
import { augmentAt, augmentMarks, enabledAugments, onlyAugments } from "./augment-choice";
import stored from "./fixtures/recipe-v1.json";
import storedStudy from "./fixtures/study-v1.json";
import { changeRecipe, parseJsonFile, parseRecipe } from "./parse";
import { presetNames, presetRecipe } from "./presets";
import { stagesOf } from "./stages";
import { changeStudy, jobsOf, parseStudy, shardOf } from "./study";
import { presetStudy, studyPresets } from "./study-presets";

describe("a recipe", () => {
  test("of version 1 opens whole", () => expect(parseRecipe(stored)).toEqual(stored));

  test.each([
    [{ version: 2, unheardOf: 1 }, /version 2.*Update SR Studio/],
    [{ stpes: 5 }, /no setting "stpes"/],
    [{ optimizer: { adamrate: 1 } }, /no setting "optimizer.adamrate"/],
    [{ modelSettings: { chanels: 8 } }, /no setting "chanels"/],
    [{ steps: "400" }, /^steps: .*number/],
    [{ batch: 0 }, /^batch: /],
    [{ scale: 1 }, /super-resolution needs 2, 3 or 4/],
    [{ task: "denoise", scale: 2 }, /must be 1/],
    [{ entry: "lr", augment: onlyAugments(["cutblur"]) }, /Set entry to "nearest"/],
    [{ augment: onlyAugments(["shakedrop"]) }, /compact-s has none/],
  ])("%j is refused with its cause", (value, message) => {
    expect(() => parseRecipe(value)).toThrow(message);
  });

  test("file may begin with a byte order mark", () => {
    expect(parseJsonFile(new TextEncoder().encode('\uFEFF{"steps": 3}\r\n'), "a.json")).toEqual({ steps: 3 });
    expect(() => parseJsonFile(new TextEncoder().encode("{steps"), "a.json")).toThrow(/a.json is not JSON/);
  });

  test("takes changes key by key, and a same-size task brings its scale", () => {
    const recipe = presetRecipe("cutblur-edsr", { task: "jpeg", steps: undefined, optimizer: { clip: 1 } });
    expect(recipe).toMatchObject({ scale: 1, steps: 700_000, optimizer: { kind: "adam", clip: 1 } });
  });

  test.each(presetNames)("preset %s has stages that cover its steps", (name) => {
    const recipe = presetRecipe(name);
    const stages = stagesOf(recipe);
    expect([0, ...stages.map(({ end }) => end)]).toEqual([...stages.map(({ start }) => start), recipe.steps]);
  });

  test("eudc-paper gives each stage the paper's 400,000 steps, with dropout until stage 3", () => {
    const stages = stagesOf(presetRecipe("eudc-paper"));
    expect(
      stages.map(({ start, end, dropout, guide, pixelOnly }) => [end - start, dropout, guide, pixelOnly]),
    ).toEqual([
      [400_000, true, "harris", true],
      [400_000, true, "harris", false],
      [400_000, false, "uncertainty", false],
    ]);
  });
});

describe("augmentations", () => {
  const recipe = parseRecipe({ steps: 100, augment: onlyAugments(["CutBlur"]) });
  const moa = parseRecipe({ augment: onlyAugments(["moa"]) }).augment;

  test("begin after a fifth of the run", () => {
    expect(augmentAt(recipe, 19)).toBeUndefined();
    expect(enabledAugments(augmentAt(recipe, 20))).toEqual(["cutblur"]);
  });

  test("that are switched by hand hold from their step, also within the delay", () => {
    const switched = changeRecipe(recipe, { changes: [{ step: 5, augment: moa }] });
    expect([5, 20, 99].map((step) => augmentAt(switched, step))).toEqual([moa, moa, moa]);
    expect(augmentMarks(switched)).toEqual([{ step: 5, label: "MoA" }]);
  });

  test("with an unknown name are refused", () => {
    expect(() => onlyAugments(["cutblurr"])).toThrow(/no augmentation "cutblurr"/);
  });
});

describe("a study", () => {
  test("of version 1 opens whole, and a newer one is refused", () => {
    expect(parseStudy(storedStudy)).toEqual(storedStudy);
    expect(() => parseStudy({ ...storedStudy, version: 2 })).toThrow(/Update SR Studio/);
  });

  test.each(Object.keys(studyPresets))("%s has arms that all differ", (name) => {
    const jobs = jobsOf({ ...presetStudy(name), seeds: 1 });
    expect(new Set(jobs.map(({ recipe }) => JSON.stringify(recipe))).size).toBe(jobs.length);
  });

  test("gives every arm the same seeds, and its shards hold each job once", () => {
    const jobs = jobsOf(parseStudy(storedStudy));
    expect(jobs.map(({ id }) => id)).toEqual([
      "arm-1-seed-1",
      "arm-2-seed-1",
      "arm-1-seed-2",
      "arm-2-seed-2",
    ]);
    expect([1, 2, 3].flatMap((shard) => shardOf(jobs, shard, 3))).toEqual(jobs);
  });

  test("takes overrides in every arm, unless they erase what it varies", () => {
    const study = presetStudy("cutblur-realsr");
    expect(new Set(jobsOf(changeStudy(study, { steps: 7 })).map(({ recipe }) => recipe.steps))).toEqual(
      new Set([7]),
    );
    expect(() => changeStudy(study, { augment: onlyAugments([]) })).toThrow(/arms the same/);
  });

  test("names the arm at fault", () => {
    expect(() => parseStudy({ arms: [{ name: "A", changes: { stpes: 1 } }] })).toThrow(/arm "A".*"stpes"/);
  });
});
