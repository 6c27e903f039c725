// Every command's flags and help. A command's code, and the engine with it, loads only when it runs.
import { Command, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import {
  assumeFlag,
  backendFlag,
  choice,
  layoutFlag,
  lpipsNetFlag,
  number,
  repeated,
  whole,
  withData,
  withDegradation,
  withInit,
  withMetrics,
  withRecipe,
  withWeights,
} from "./flags";
import type { Report } from "./report";

const examples = (...lines: string[]) =>
  ["\nExamples:", ...lines.map((line) => `  sr-studio ${line}`.trimEnd())].join("\n");

const stopAtFlag = () =>
  new Option("--stop-at <step>", "pause there, and score the run so far").argParser(whole(0));

const overwriteFlag = () => new Option("--overwrite", "replace earlier results");

function shard(text: string): [number, number] {
  const [part, parts] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (part >= 1 && part <= parts) return [part, parts];
  throw new InvalidArgumentError("Write it as I/N, with I from 1 to N.");
}

/** An unset shell variable gives one, and as a path it would mean the working directory. */
function refuseEmptyValues(command: Command): void {
  const empty = command.options.find((flag) =>
    [command.getOptionValue(flag.attributeName())].flat().includes(""),
  );
  if (empty || command.args.includes(""))
    throw new Error(`${empty?.long ?? "An argument"} is empty. Give it a value.`);
}

export function makeProgram(end: (report: Report) => Promise<void>): Command {
  const program = new Command("sr-studio")
    .description(`${description}\nWith no command, it serves the studio.`)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError() {} })
    .addHelpText("after", examples("", "train --data photos --out run", "help train"));

  const command = (usage: string, summary: string, ...shown: string[]) =>
    program
      .command(usage)
      .description(summary)
      .option("--json", "print the result as one JSON object")
      .hook("preAction", refuseEmptyValues)
      .addHelpText("after", examples(...shown));
  const computing = (...parts: Parameters<typeof command>) => command(...parts).addOption(backendFlag());

  command("serve", "serve the studio to this machine's browser", "serve --port 8080")
    .option("--port <n>", "0 takes any free port", whole(0, 65_535), 5173)
    .action(async (flags) => (await import("./commands/serve")).serve(flags));

  command(
    "inspect <dataset...>",
    "check a dataset, and name the files that cannot be used",
    "inspect hr.zip lr.zip",
  )
    .option("--scale <n>", "count only what can serve this scale", whole(1, 4))
    .addOption(layoutFlag())
    .action(async (paths, flags) => end(await (await import("./commands/inspect")).inspect(paths, flags)));

  const train = computing(
    "train",
    "train a network",
    "train --data photos --out run --scale 4 --augment moa",
    "train --data photos --out night --preset long --hours 8",
    "train --data frames.zip --out tuned --init published.pth",
  )
    .option("--out <dir>", "a new folder for the run")
    .option("--dry-run", "show the run's size, memory and time, and stop")
    .addOption(stopAtFlag());
  withRecipe(withData(withInit(train)), "presets")
    .addOption(new Option("--hours <n>", "train for this long").argParser(number).conflicts("steps"))
    .action(async (flags) => end(await (await import("./commands/train")).train(flags)));

  const resume = command(
    "resume <run>",
    "go on with a run: its folder, or a file that the studio exported",
    "resume run",
    "resume run --rate-factor 0.5",
    "resume exported.srrun --data photos --out run",
  )
    .addOption(stopAtFlag())
    .option("--out <dir>", "for an exported file: a folder for the run")
    .option("--rate-factor <n>", "multiply the learning rates, as after a divergence", number)
    .addOption(backendFlag().default(undefined))
    .option("--finish", "end the run now, after a short decay of its rates")
    .option("--skip-lost", "go on without the pictures that are gone or have changed");
  withData(resume).action(async (run, flags) =>
    end(await (await import("./commands/resume")).resume(run, flags)),
  );

  command("pack <run>", "write a run as one file, to go on with in the studio", "pack run --out run.srrun")
    .requiredOption("--out <file>", "a name that ends in .srrun")
    .addOption(overwriteFlag())
    .action(async (run, flags) => end(await (await import("./commands/pack")).pack(run, flags)));

  const evaluate = computing(
    "eval",
    "score models on test sets",
    "eval --weights run/model.safetensors --data Set5",
    "eval --weights bicubic --weights a.pth --weights b.pth --data Set5 --data Set14",
  )
    .requiredOption("--weights <file>", 'a model, or "bicubic"; repeat it for a table', repeated)
    .addOption(assumeFlag())
    .option("--out <file>", "also write the table, as .csv or .md")
    .addOption(overwriteFlag())
    .optionsGroup("Test data (by default, what the model was trained to undo):")
    .requiredOption("--data <path>", "a folder or zip; repeat it for several test sets", repeated)
    .addOption(layoutFlag())
    .addOption(choice("--input <kind>", "what the network is given", ["lr", "hr", "half"], "lr"));
  withMetrics(withDegradation(evaluate)).action(async (flags) =>
    end(await (await import("./commands/eval")).evaluate(flags)),
  );

  const score = computing(
    "score <pictures...>",
    "score finished pictures against their originals",
    "score upscaled --reference originals --border 4",
    "score upscaled --metrics niqe --assets add-ons",
  ).option("--reference <path>", "the original, or a folder or zip of originals with the same names");
  withMetrics(score).action(async (paths, flags) =>
    end(await (await import("./commands/score")).score(paths, flags)),
  );

  const study = computing(
    "study",
    "train several recipes on the same seeds, and tell their differences from noise",
    "study --preset cutblur-methods-small --dry-run",
    "study --preset cutblur-methods-small --data T91 --val Set5 --out methods --shard 1/4",
  )
    .option("--out <dir>", "a folder for the study; the same command goes on where it stopped")
    .addOption(lpipsNetFlag())
    .option("--seeds <n>", "the runs of each arm", number)
    .option("--shard <i/n>", "train only part i of n", shard)
    .option("--dry-run", "show the arms, the departures from the paper and the time, and stop");
  withRecipe(withData(withInit(study)), "studies").action(async (flags) =>
    end(await (await import("./commands/study")).study(flags)),
  );

  const upscale = computing(
    "upscale <pictures...>",
    "upscale pictures, folders or zips",
    "upscale photo.jpg --weights run/model.safetensors --out large.png",
    "upscale frames --weights published.pth --out large --format webp",
  );
  withWeights(upscale)
    .requiredOption("--out <path>", "a folder, or for one picture a file")
    .addOption(choice("--format <name>", "by default png, or as --out ends", ["png", "jpeg", "webp"]))
    .option("--quality <n>", "for jpeg and webp; webp is lossless at 100", whole(1, 100), 95)
    .option("--tile <pixels>", "a tile's longest side (default: what suits the device)", whole(1))
    .option("--self-ensemble", "the mean of 8 flips and rotations: a little better, 8 times the work")
    .addOption(
      new Option("--adaptive", "EU-DC: skip the hard branch on easy tiles").conflicts("selfEnsemble"),
    )
    .addOption(
      new Option(
        "--gate-threshold <n>",
        "skip more tiles or fewer than the model would: 0 none, 1 all below the mean",
      )
        .argParser(number)
        .implies({ adaptive: true }),
    )
    .addOption(overwriteFlag())
    .action(async (paths, flags) => end(await (await import("./commands/upscale")).upscale(paths, flags)));

  const uncertainty = computing(
    "uncertainty <picture>",
    "map where a model should not be trusted",
    "uncertainty photo.png --weights run/model.safetensors --out maps",
  );
  withWeights(uncertainty)
    .requiredOption("--out <dir>", "a folder for sr.png, eum.png and hard.png")
    .option("--passes <n>", "the Monte Carlo passes", whole(2, 200), 20)
    .addOption(overwriteFlag())
    .action(async (path, flags) =>
      end(await (await import("./commands/uncertainty")).uncertainty(path, flags)),
    );

  const formats = ["safetensors", "chainner", "onnx", "tfjs"];
  withWeights(
    command(
      "export",
      "write a model for another tool",
      "export --weights run/model.safetensors --format onnx --out model.onnx",
    ),
  )
    .addOption(choice("--format <name>", "the tool's format", formats).makeOptionMandatory())
    .requiredOption("--out <path>", "a file with the format's extension, or a folder")
    .addOption(overwriteFlag())
    .action(async (flags) => end(await (await import("./commands/export")).exportWeights(flags)));

  command("list", "show the names that flags take", "list presets")
    .addArgument(program.createArgument("<what>").choices(["presets", "networks", "studies", "settings"]))
    .action(async (what) => end((await import("./commands/list")).list(what)));

  return program;
}
