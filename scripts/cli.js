// `npm run cli` and `npm start`: the command line, from the source as it is now.
import { pathToFileURL } from "node:url";
import { ensureInstalled } from "./install.js";

await ensureInstalled();
const [command = "serve"] = process.argv.slice(2);
if (/^(serve$|--port)/.test(command)) await (await import("./build-studio.js")).buildStudio();
const main = await (await import("./bundle-cli.js")).bundleCli();
// npm starts scripts in the project's folder, and paths are meant from where the user is.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(main));
