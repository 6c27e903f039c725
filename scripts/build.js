// `npm run build`, and npm's `prepare`: all that the package ships.
import { ensureInstalled } from "./install.js";

await ensureInstalled();
await (await import("./build-studio.js")).buildStudio();
await (await import("./bundle-cli.js")).bundleCli("release");
