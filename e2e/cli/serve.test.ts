import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { expectStudio } from "./served";
import { workspace } from "./workspace";

const cli = await workspace();

test("npm start's script builds the studio and serves only that", async () => {
  const through = [process.execPath, fileURLToPath(new URL("../../scripts/cli.js", import.meta.url))];
  const { port } = await expectStudio(cli.start("serve --port 0", { through }));
  expect(await cli.refusal(`--port ${port}`)).toMatch(/is in use.*--port/);
});
