// Bundles the benchmark into dist/bench and starts it. Node cannot load tfjs's gradients unbundled.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const GRADIENTS = "@tensorflow/tfjs-core/dist/register_all_gradients";

await build({
  entryPoints: [here("main.ts"), here("measure.ts")],
  outdir: here("../../dist/bench"),
  alias: { [GRADIENTS]: here(`../../node_modules/${GRADIENTS}.js`) },
  packages: "external",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  banner: {
    js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
  },
  logLevel: "error",
});
await import("../../dist/bench/main.js");
