#!/usr/bin/env node
import { Console } from "node:console";
import { CommanderError } from "commander";
import { makeProgram } from "./program";
import { failure, finish } from "./report";

// Standard output holds the result alone, whatever a library logs.
globalThis.console = new Console(process.stderr);

const words = process.argv.slice(2);
const asJson = words.includes("--json");
// Commander's own default command would take a mistyped command for an argument, and suggest nothing.
if (words.length === 0 || /^--(port|json)\b/.test(words[0])) words.unshift("serve");
// A log that can no longer be written, as when Ctrl-C has ended `tee`, must not cost a run its save.
process.stderr.on("error", () => {});
// Node undoes what `nohup` asks for, so work that does not write to the terminal outlives it.
if (!process.stderr.isTTY) process.on("SIGHUP", () => {});
process.on("uncaughtException", (error) => finish(failure(error), asJson));

try {
  await makeProgram((report) => finish(report, asJson)).parseAsync(words, { from: "user" });
} catch (error) {
  const showedHelp = error instanceof CommanderError && error.exitCode === 0;
  await (showedHelp ? finish({}, false) : finish(failure(error), asJson));
}
