import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { makeProgram } from "../../cli/program";
import { recipeChanges } from "../../cli/recipe-changes";
import { onlyAugments } from "../../recipe/augment-choice";
import { changeRecipe } from "../../recipe/parse";
import { presetNames, presetRecipe } from "../../recipe/presets";
import { cliCommand } from "./cli-command";

/** A real shell splits the words, and the command line's own flags read them. */
function readBack(command) {
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).split("\n");
  const train = makeProgram().commands.find((known) => known.name() === "train");
  const flags = train
    .action(() => {})
    .exitOverride()
    .parse(words.slice(2, -1), { from: "user" })
    .opts();
  return {
    ...flags,
    recipe: changeRecipe(flags.preset ? presetRecipe(flags.preset) : {}, recipeChanges(flags)),
  };
}

test("is short for a preset", () => {
  const recipe = presetRecipe("quick", { augment: onlyAugments(["moa"]) });
  expect(cliCommand({ recipe, preset: "quick", dataset: "T91", validation: { name: "Set5" } })).toBe(
    "sr-studio train --data T91 --val Set5 --preset quick --scale 2 --augment moa --out run",
  );
});

test.each(presetNames)("gives back %s, however the form began", (name) => {
  const recipe = presetRecipe(name, {
    optimizer: { ema: 0.99 },
    augment: { methods: { blend: { enabled: true, floor: 0.3 } } },
    changes: [{ step: 7, augment: onlyAugments(["cutblur"]) }],
  });
  for (const preset of [name, "cutblur-denoise", undefined]) {
    expect(readBack(cliCommand({ recipe, preset, dataset: "pictures" })).recipe).toEqual(recipe);
  }
});

test("keeps a dataset's name as text", () => {
  const settings = {
    recipe: presetRecipe("quick"),
    dataset: "Ann's $HOME *",
    validation: { name: "--help" },
  };
  expect(readBack(cliCommand(settings))).toMatchObject({ data: ["Ann's $HOME *"], val: ["./--help"] });
});

test("gives hours in place of steps", () => {
  const recipe = presetRecipe("quick", { hours: 8, steps: 70 });
  expect(readBack(cliCommand({ recipe, preset: "quick", dataset: "pictures" })).recipe.hours).toBe(8);
});
