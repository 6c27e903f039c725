// `npm run cli`: the command line, from the source as it is now.
import { pathToFileURL } from "node:url";
import { ensureInstalled } from "./install.js";

await ensureInstalled();
const { bundleCli } = await import("./bundle-cli.js");
const main = await bundleCli();
// npm starts scripts in the project's folder, and paths are meant from where the user is.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(main));
