import { defineConfig } from "vitest/config";

const faults = "e2e/cli/faults.test.ts";

export default defineConfig({
  test: {
    // By default one core is left idle, which on a machine of two doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["src/**/*.test.ts"] } },
      { extends: true, test: { name: "cli", include: ["e2e/cli/*.test.ts"], exclude: [faults] } },
      { extends: true, test: { name: "faults", include: [faults] } },
      { extends: true, test: { name: "package", include: ["e2e/package/*.test.ts"], testTimeout: 900_000 } },
      {
        extends: true,
        test: { name: "conformance", include: ["e2e/conformance/**/*.test.ts"], testTimeout: 1_800_000 },
      },
    ],
  },
});
