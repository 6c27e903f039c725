// `npm test`: the checks that are quick, and need neither a GPU nor the reference data.
import { machineChromium } from "./chromium.js";
import { ensureInstalled } from "./install.js";
import { run } from "./run.js";

await ensureInstalled();
// The unit tests need it too: it brings the software adapter that they run WebGPU on.
if (!machineChromium) run("npx playwright install chromium");

const outcomes = ["lint", "typecheck", "test:node", "test:studio"].map((script) => {
  const began = performance.now();
  let passed = true;
  try {
    run(`npm run ${script}`);
  } catch {
    passed = false;
  }
  return { script, passed, seconds: Math.round((performance.now() - began) / 1000) };
});

for (const { script, passed, seconds } of outcomes) {
  console.log(`${passed ? "ok    " : "FAILED"}  npm run ${script} (${seconds} s)`);
}
process.exitCode = outcomes.every(({ passed }) => passed) ? 0 : 1;
