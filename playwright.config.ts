import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { machineChromium } from "./scripts/chromium.js";

// With its own STUDIO_PORT, a test run shares no build and no results with another.
const port = Number(process.env.STUDIO_PORT ?? 4183);
const folder = process.env.STUDIO_OUT ?? join("test-results", String(port));
const site = join(folder, "site");

export default defineConfig({
  testDir: "e2e/studio",
  outputDir: join(folder, "results"),
  timeout: 240_000,
  expect: { timeout: 90_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: `http://localhost:${port}/studio/`,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 90_000,
    // Each test has a fresh profile, and would fill the offline cache again.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: machineChromium,
      args: [
        // A software adapter where there is no GPU.
        "--enable-unsafe-webgpu",
        // A name for this machine that, unlike localhost, counts as plain HTTP.
        "--host-resolver-rules=MAP studio.test 127.0.0.1",
        "--no-proxy-server",
      ],
    },
  },
  // The production build, under a sub-path.
  webServer: {
    command: `npx vite build --logLevel error --emptyOutDir --outDir "${site}" && npx vite preview --base /studio/ --strictPort --port ${port} --outDir "${site}"`,
    port,
    timeout: 180_000,
  },
});
