import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["src/**/*.test.ts"] } },
      {
        extends: true,
        test: { name: "conformance", include: ["e2e/conformance/**/*.test.ts"], testTimeout: 1_800_000 },
      },
    ],
  },
});
